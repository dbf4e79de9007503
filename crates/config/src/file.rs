//! Reads a config file.

use std::collections::BTreeMap;

use tourmeet_document::{self as document, Diagnostics, Field, KeyReader, Problem, Problems};
use tourmeet_llm::{EndpointSettings, ModelName, Price};

use crate::{OwnRecommender, endpoint, extras, price, recommender};

/// What the bundled price list and the user's file say together.
#[derive(Clone, Default)]
pub(crate) struct ConfigFile {
    /// The endpoints, by their names in lower case.
    pub endpoints: BTreeMap<String, EndpointSettings>,
    /// The prices, by the models' names in lower case.
    pub prices: BTreeMap<String, Price>,
    /// The models that `doctor` tries.
    pub listed: Vec<String>,
    /// The user's own recommenders, by name.
    pub recommenders: BTreeMap<String, OwnRecommender>,
}

impl ConfigFile {
    /// Adds what `text` says. Its entries replace earlier ones of the same name.
    pub(crate) fn read(&mut self, file: &str, text: &str) -> Result<Vec<Problem>, Problems> {
        let root = document::parse(file, text)?;
        let diagnostics = Diagnostics::new(file);
        self.read_top(&diagnostics.root(&root).table("at the top of the file"), file, text);
        diagnostics.finish()
    }

    fn read_top(&mut self, top: &KeyReader, file: &str, text: &str) {
        let pairs = |key| top.get(key).map(|table| table.pairs()).unwrap_or_default();
        for (name, field) in pairs("endpoints") {
            let typed_body = || extras::typed_body(text, name);
            let name = name.to_lowercase();
            if name.is_empty() || name.contains('/') || name == "rules" {
                field.fault("cannot name an endpoint; use a plain word");
            }
            self.endpoints.insert(name.clone(), endpoint::read(&name, &field, typed_body));
        }
        for (name, field) in pairs("prices") {
            if let Err(error) = name.parse::<ModelName>() {
                field.fault(error);
            }
            self.prices.extend(price::read(&field).map(|price| (name.to_lowercase(), price)));
        }
        for (name, field) in pairs("recommenders") {
            recommender::objection_to(name).into_iter().for_each(|why| field.fault(why));
            let program = recommender::read(&field, file.as_ref()).map(OwnRecommender::Program);
            self.recommenders.extend(program.map(|program| (name.to_owned(), program)));
        }
        let listed = top.get("models").map(|list| list.list()).unwrap_or_default();
        self.listed
            .extend(listed.iter().filter_map(Field::parse).map(|name: ModelName| name.to_string()));
    }
}
