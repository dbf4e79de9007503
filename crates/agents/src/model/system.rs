//! The system prompt: the persona, the goal and the constraints.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use tourmeet_core::chat::ModelError;
use tourmeet_core::{Persona, Role, Unreadable, View, names};

use super::prompts::Values;
use super::{ModelSeat, Subject};

const MOST_UNKNOWN_REPORTED: usize = 20;

/// What `{…}` may name in a participant's own `system_prompt`.
const PLACEHOLDERS: &[&str] = &[
    "name",
    "background",
    "personality",
    "preferences",
    "personal_goals",
    "goals",
    "knowledge",
    "role",
    "speaking_style",
    "tone",
    "explanation_style",
    "title",
    "global_goals",
    "constraints",
    "participants",
    "voting",
];

/// Describes each `{word}` that is no placeholder, and that will therefore be sent as it stands.
pub fn check_system_prompt(template: &str) -> Vec<Unreadable> {
    let mut unknown = BTreeSet::new();
    fill(template, |word| {
        if placeholder(word).is_none() && unknown.len() < MOST_UNKNOWN_REPORTED {
            unknown.insert(word.to_owned());
        }
        None
    });
    let describe = |word: String| {
        let fix = names::suggest(&word, PLACEHOLDERS);
        let why = format!("is not a placeholder, and is sent as it stands; {fix}");
        Unreadable::new(&format!("{{{word}}}"), why)
    };
    unknown.into_iter().map(describe).collect()
}

fn placeholder(word: &str) -> Option<&'static str> {
    let word = names::squash(word);
    PLACEHOLDERS.iter().copied().find(|known| names::is_key(&word, &[known]))
}

/// Replaces each `{word}` that has a value. Other braces, as in a JSON example, are text, and `{{`
/// is one brace.
fn fill(template: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let doubles_braces = template.contains("{{");
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['{', '}']) {
        filled.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        let word_ends = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (word, after_word) = after.split_at(word_ends.unwrap_or(after.len()));
        rest = match after_word.strip_prefix('}') {
            Some(after) if brace == "{" && !word.is_empty() => {
                filled.push_str(&value(word).unwrap_or_else(|| format!("{{{word}}}")));
                after
            }
            _ => {
                filled.push_str(brace);
                after.strip_prefix(brace).filter(|_| doubles_braces).unwrap_or(after)
            }
        };
    }
    filled + rest
}

/// The parts of a seat's prompts that never change, each rendered once.
#[derive(Default)]
pub struct Standing {
    values: OnceLock<Values>,
    system: OnceLock<Result<Arc<str>, ModelError>>,
    persona: OnceLock<Result<String, ModelError>>,
}

impl<S: Subject> ModelSeat<S> {
    /// With `values`, and those that every template can use.
    pub(super) fn render(
        &self,
        template: &str,
        values: &Value,
        view: &View<S::Proposal>,
    ) -> Result<String, ModelError> {
        let standing = self.standing.values.get_or_init(|| Values::of(&self.standing_values(view)));
        self.briefing.prompts.render_with(template, standing.and(values))
    }

    pub(super) fn standing_values(&self, view: &View<S::Proposal>) -> Value {
        let Persona { personal_goals, speaking_style, .. } = &self.persona;
        let introduce = |member: &tourmeet_core::Member| match member.role {
            Role::Facilitator => format!("{} (facilitator)", member.name),
            _ => member.name.clone(),
        };
        let mut values = json!(self.persona);
        for (key, value) in [
            ("goals", personal_goals.clone()),
            ("tone", speaking_style.clone()),
            ("title", self.briefing.title.clone()),
            ("global_goals", self.briefing.global_goals.clone()),
            ("voting", self.briefing.voting.clone()),
            ("constraints", self.briefing.subject.constraints().join("; ")),
            ("participants", names::list(view.members.iter().map(introduce))),
        ] {
            values[key] = value.into();
        }
        values["issues"] = json!(self.briefing.subject.issues());
        values["ends_on_adoption"] = json!(self.briefing.ends_on_adoption);
        values
    }

    pub(super) fn system_prompt(&self, view: &View<S::Proposal>) -> Result<Arc<str>, ModelError> {
        let render = || self.render_system_prompt(view).map(Arc::from);
        self.standing.system.get_or_init(render).clone()
    }

    /// Who this seat is, where that follows a shared record.
    pub(super) fn persona_prompt(&self, view: &View<S::Proposal>) -> Result<&str, ModelError> {
        let text = self.standing.persona.get_or_init(|| self.introduction("persona.j2", view));
        text.as_deref().map_err(ModelError::clone)
    }

    fn render_system_prompt(&self, view: &View<S::Proposal>) -> Result<String, ModelError> {
        if !self.settings.is_shared() {
            return self.introduction("system.j2", view);
        }
        let mut values = self.standing_values(view);
        values["background_facts"] = self.briefing.subject.background_facts();
        self.briefing.prompts.render("shared.j2", &values)
    }

    /// Who this seat is: by `template`, or by the participant's own `system_prompt`.
    fn introduction(&self, template: &str, view: &View<S::Proposal>) -> Result<String, ModelError> {
        let values = self.standing_values(view);
        let Some(template) = &self.settings.system_prompt else {
            return self.briefing.prompts.render(template, &values);
        };
        Ok(fill(template, |word| {
            Some(values[placeholder(word)?].as_str().unwrap_or_default().to_owned())
        }))
    }
}
