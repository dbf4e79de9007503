//! The system prompt: the persona, the goal and the constraints.

use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};
use tourmeet_core::chat::ModelError;
use tourmeet_core::{Persona, Role, Unreadable, View, names};

use super::prompts::Values;
use super::{ModelSeat, Subject};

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

/// Refuses a placeholder that nothing would fill.
pub fn check_system_prompt(template: &str) -> Result<(), Unreadable> {
    let mut unknown = None;
    fill(template, |name| {
        let found = names::choose(name, PLACEHOLDERS, "a placeholder");
        unknown = unknown.take().or(found.err());
        String::new()
    });
    unknown.map_or(Ok(()), Err)
}

/// Replaces each `{word}`. Other braces, as in a JSON example, are text; `{{` is one brace.
fn fill(template: &str, mut value: impl FnMut(&str) -> String) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find(['{', '}']) {
        filled.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        rest = match after.split_once('}') {
            Some((word, after)) if brace == "{" && !word.is_empty() && is_word(word) => {
                filled.push_str(&value(word));
                after
            }
            _ => {
                filled.push_str(brace);
                after.strip_prefix(brace).filter(|_| template.contains("{{")).unwrap_or(after)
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
        Ok(fill(template, |typed| {
            let key = names::choose(typed, PLACEHOLDERS, "").map(|at| PLACEHOLDERS[at]);
            values[key.unwrap_or(typed)].as_str().unwrap_or_default().to_owned()
        }))
    }
}
