//! Reads the user's own config file and environment: the addresses of model servers, the variables
//! that hold their keys, prices, and the commands of recommenders. These are kept apart from
//! scenarios, so that running someone else's scenario can neither send a key to an address of their
//! choosing nor start a program.
//!
//! Read [`Config`] first, and then `file.rs`, which reads the file. Test it with `cargo test -p
//! tourmeet-config`.
#![warn(missing_docs, clippy::wildcard_enum_match_arm)]

mod endpoint;
mod extras;
mod file;
mod price;
mod recommender;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use tourmeet_document::{self as document, Problem, Problems};
use tourmeet_llm::{BUNDLED_PRICES, Caps, Models, Price};
use tourmeet_search::Searches;

use file::ConfigFile;
pub use recommender::{BUILT_IN_RECOMMENDERS, OwnRecommender, Program, RecommenderFunction};

/// How models and search providers are reached. Nothing in it comes from a scenario.
pub struct Config {
    /// Finds a model's server, key and price.
    #[doc(hidden)]
    pub models: Models,
    /// Finds the web search back ends.
    #[doc(hidden)]
    pub searches: Searches,
    /// The models that the file lists for `doctor`.
    #[doc(hidden)]
    pub listed: Vec<String>,
    path: Option<PathBuf>,
    file: ConfigFile,
    /// The keys that were typed in while the program ran, each under the variable that it stands
    /// for.
    keys: BTreeMap<String, String>,
}

/// The value of an environment variable, trimmed. An empty one counts as not set.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|v| !v.is_empty())
}

impl Config {
    /// Reads `path`, or else the file in `TOURMEET_CONFIG`, or else the usual file if there is one.
    pub fn load(path: Option<&Path>) -> Result<Self, Problems> {
        let named =
            path.map(PathBuf::from).or_else(|| variable("TOURMEET_CONFIG").map(PathBuf::from));
        let path = named.or_else(|| Self::usual_path().filter(|path| path.exists()));
        let mut file = ConfigFile::default();
        file.read("prices.toml", BUNDLED_PRICES)?;
        if let Some(path) = &path {
            file.read(&path.display().to_string(), &document::read_text(path)?)?;
        }
        Ok(Self::new(file, path, BTreeMap::new()))
    }

    /// The configuration of a user who has no file.
    #[doc(hidden)]
    pub fn without_file() -> Self {
        Self::new(ConfigFile::default(), None, BTreeMap::new())
    }

    fn new(file: ConfigFile, path: Option<PathBuf>, keys: BTreeMap<String, String>) -> Self {
        let ConfigFile { endpoints, prices, listed, .. } = file.clone();
        let typed = keys.clone();
        let variables =
            Arc::new(move |name: &str| typed.get(name).cloned().or_else(|| variable(name)));
        let models = Models::new(variables.clone(), endpoints, prices);
        Self { models, searches: Searches::new(variables), listed, path, file, keys }
    }

    /// Lets the scenarios that are loaded and run with this configuration name `recommend` as their
    /// `recommender`. It is given the scenario and the catalogue as JSON, and returns a plan. An
    /// error fails the meeting, which can be resumed.
    ///
    /// A meeting's id follows from the name and not from the code, so give a recommender that
    /// decides differently a new name.
    pub fn add_recommender(
        &mut self,
        name: &str,
        recommend: impl Fn(&Value) -> Result<Value, String> + Send + Sync + 'static,
    ) -> Result<(), Problems> {
        if let Some(why) = recommender::objection_to(name) {
            return Err(Problem::of(name, why).into());
        }
        self.file.recommenders.insert(name.into(), OwnRecommender::Function(Arc::new(recommend)));
        Ok(())
    }

    /// The user's own recommenders, by name.
    #[doc(hidden)]
    pub fn recommenders(&self) -> &BTreeMap<String, OwnRecommender> {
        &self.file.recommenders
    }

    /// `text` without any API key in it, for text that comes from a program which could read them.
    #[doc(hidden)]
    pub fn without_keys(&self, text: &str) -> String {
        let own = self.file.endpoints.values().filter_map(|own| own.key_variable.as_deref());
        let of_models = tourmeet_llm::key_variables().flatten().copied();
        let names = of_models.chain(tourmeet_search::key_variables()).map(|name| -> &str { name });
        let keys = names.chain(own).filter_map(variable).chain(self.keys.values().cloned());
        keys.fold(text.into(), |text, key| text.replace(&key, "[key]"))
    }

    /// Each variable that may hold a key, and whether a key is set for it.
    #[doc(hidden)]
    pub fn keys(&self) -> Vec<(String, bool)> {
        let own = self.file.endpoints.values().filter_map(|own| own.key_variable.as_deref());
        let single = tourmeet_search::key_variables()
            .map(|name| vec![name])
            .chain(own.map(|name| vec![name]));
        let mut keys = Vec::new();
        for names in
            tourmeet_llm::key_variables().map(|names| -> Vec<&str> { names.into() }).chain(single)
        {
            let is_set = |name: &&str| self.keys.contains_key(*name) || variable(name).is_some();
            let key = (names[0].to_owned(), names.iter().any(is_set));
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        keys
    }

    /// Returns a copy with one more key, which is held only in memory. An empty `key` removes it.
    /// The result is `None` if `name` is not among [`Self::keys`], so that an address cannot be set
    /// this way.
    #[doc(hidden)]
    pub fn with_key(&self, name: &str, key: &str) -> Option<Self> {
        self.keys().iter().find(|(known, _)| known == name)?;
        let mut keys = self.keys.clone();
        keys.insert(name.into(), key.trim().into());
        keys.retain(|_, key| !key.is_empty());
        Some(Self::new(self.file.clone(), self.path.clone(), keys))
    }

    /// The config's own models, and then those that have a price.
    #[doc(hidden)]
    pub fn model_names(&self) -> Vec<&String> {
        let priced = self.file.prices.keys().filter(|name| !name.contains('*'));
        self.listed.iter().chain(priced).collect()
    }

    /// `tourmeet/config.toml` under `XDG_CONFIG_HOME`, or else under `~/.config`.
    #[doc(hidden)]
    pub fn usual_path() -> Option<PathBuf> {
        let folder =
            |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = || folder("HOME").or_else(|| folder("USERPROFILE"));
        Some(
            folder("XDG_CONFIG_HOME")
                .or_else(|| Some(home()?.join(".config")))?
                .join("tourmeet/config.toml"),
        )
    }

    /// The file that was read, if any.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// A commented file to start from, with the bundled prices.
    #[doc(hidden)]
    pub fn starter() -> String {
        // The prices are commented out, so that the user's copy does not override those of later
        // releases.
        let prices = BUNDLED_PRICES.replace("\n\"", "\n# \"");
        include_str!("../starter.toml").to_owned() + &prices
    }

    /// Fails if there is a cap on cost and `model` has no price, since the cap could not be
    /// enforced.
    #[doc(hidden)]
    pub fn check_price(&self, model: &str, caps: Caps) -> Result<(), String> {
        let fix =
            "add one under [prices] in your config (`tourmeet init config`), or use --max-tokens";
        if caps.cost.is_some() && self.price(model).is_none() {
            return Err(format!("{model} has no price, which --max-cost needs; {fix}"));
        }
        Ok(())
    }

    /// The price of the model with this name, if it has one.
    #[doc(hidden)]
    pub fn price(&self, model: &str) -> Option<Price> {
        self.models.price(&model.parse().ok()?)
    }
}
