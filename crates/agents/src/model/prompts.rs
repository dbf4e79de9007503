//! The prompt templates.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use minijinja::value::{Serde, merge_maps};
use minijinja::{Environment, UndefinedBehavior};
use serde_json::Value;
use tourmeet_core::chat::{ErrorKind, ModelError};

use super::wording::Wording;

macro_rules! templates {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../prompts/", $name)))),+] };
}

const BUNDLED: &[(&str, &str)] = templates![
    "act.j2",
    "amend.j2",
    "answer.j2",
    "answer_form.j2",
    "arbitrate.j2",
    "closing.j2",
    "decide.j2",
    "draft.j2",
    "in_private.j2",
    "invite.j2",
    "judge.j2",
    "meeting.j2",
    "name_places.j2",
    "persona.j2",
    "places.j2",
    "propose.j2",
    "question.j2",
    "rate.j2",
    "rubric.j2",
    "secretary.j2",
    "shared.j2",
    "situation.j2",
    "summary.j2",
    "system.j2",
    "weigh.j2",
    "wishes.j2",
    "write_persona.j2",
    "write_profile.j2",
    "write_scenario.j2"
];

/// The most instructions that a template may run, which stops one that loops without end.
const FUEL: u64 = 1_000_000;

/// Values in the form that templates read. Keeping them saves converting what never changes for
/// every prompt.
pub(super) struct Values(minijinja::Value);

impl Values {
    pub(super) fn of(values: &Value) -> Self {
        Self(Serde(values).into())
    }

    pub(super) fn and(&self, more: &Value) -> Self {
        Self(merge_maps([self.0.clone(), Self::of(more).0]))
    }
}

/// The bundled templates, with any that the user has replaced.
pub struct Prompts {
    environment: Environment<'static>,
}

impl Prompts {
    /// Each template's file name and text.
    pub fn bundled() -> &'static [(&'static str, &'static str)] {
        BUNDLED
    }

    /// Like [`Self::new`], with the bundled templates in `wording`. Consecutive meetings with the
    /// same templates share one compiled copy.
    pub fn shared(own: &BTreeMap<String, String>, wording: Wording) -> Result<Arc<Self>, String> {
        type Compiled = (BTreeMap<String, String>, Wording, Arc<Prompts>);
        static LATEST: Mutex<Option<Compiled>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        match &*latest {
            Some((texts, worded, prompts)) if (texts, *worded) == (own, wording) => {
                Ok(prompts.clone())
            }
            _ => {
                let prompts = Arc::new(Self::worded(own, wording)?);
                *latest = Some((own.clone(), wording, prompts.clone()));
                Ok(prompts)
            }
        }
    }

    /// Compiles the templates. `own` maps file names to the text that replaces the bundled one. An
    /// error names the template and the line.
    pub fn new(own: &BTreeMap<String, String>) -> Result<Self, String> {
        Self::worded(own, Wording::Standard)
    }

    fn worded(own: &BTreeMap<String, String>, wording: Wording) -> Result<Self, String> {
        let mut environment = Environment::new();
        let mut syntax = minijinja::syntax::SyntaxConfig::builder();
        let syntax =
            syntax.trim_blocks(true).lstrip_blocks(true).keep_trailing_newline(true).build();
        environment.set_syntax(syntax.map_err(|error| error.to_string())?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(FUEL));
        for (name, bundled) in BUNDLED {
            let text = own.get(*name).cloned().unwrap_or_else(|| wording.apply(bundled));
            let text = text.replace("\r\n", "\n");
            environment.add_template_owned(*name, text).map_err(|error| error.to_string())?;
        }
        Ok(Self { environment })
    }

    pub(super) fn render(&self, name: &str, values: &Value) -> Result<String, ModelError> {
        self.render_with(name, Values::of(values))
    }

    pub(super) fn render_with(&self, name: &str, values: Values) -> Result<String, ModelError> {
        let text = self.environment.get_template(name).and_then(|found| found.render(values.0));
        text.map(|text| text.trim().to_owned()).map_err(|error| {
            ModelError::new(
                ErrorKind::Unavailable,
                format!("a prompt template is at fault: {error}"),
            )
        })
    }
}
