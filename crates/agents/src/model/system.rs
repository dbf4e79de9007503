//! The system prompt: the persona, the goal and the constraints.

use std::sync::Arc;

use serde_json::{Value, json};
use tourmeet_core::chat::ModelError;
use tourmeet_core::{Persona, Role, View, names};

use super::placeholders::{fill, placeholder};
use super::prompts::Values;
use super::seat::ModelSeat;
use super::subject::Subject;

impl<S: Subject> ModelSeat<S> {
    /// Renders a template with `values`, together with the values that every template can use.
    pub(super) fn render(
        &self,
        template: &str,
        values: &Value,
        view: &View<S::Proposal>,
    ) -> Result<String, ModelError> {
        let standing = self.standing.values.get_or_init(|| Values::of(&self.fixed_values(view)));
        self.briefing.prompts.render_with(template, standing.and(values))
    }

    pub(super) fn fixed_values(&self, view: &View<S::Proposal>) -> Value {
        let Persona { personal_goals, speaking_style, .. } = &self.persona;
        let introduce = |member: &tourmeet_core::Member| match member.role {
            Role::Facilitator => format!("{} (facilitator)", member.name),
            Role::Attendee => member.name.clone(),
            _ => unreachable!(),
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
        values["unlisted_places"] = json!(self.briefing.subject.unlisted_places());
        values["ends_on_adoption"] = json!(self.briefing.ends_on_adoption);
        values["has_discussion"] = json!(self.briefing.has_discussion);
        values
    }

    pub(super) fn system_prompt(&self, view: &View<S::Proposal>) -> Result<Arc<str>, ModelError> {
        let render = || self.render_system_prompt(view).map(Arc::from);
        self.standing.system.get_or_init(render).clone()
    }

    /// The description of the persona under the shared layout, where it follows the record.
    pub(super) fn persona_prompt(&self, view: &View<S::Proposal>) -> Result<&str, ModelError> {
        let text = self.standing.persona.get_or_init(|| self.introduction("persona.j2", view));
        text.as_deref().map_err(ModelError::clone)
    }

    fn render_system_prompt(&self, view: &View<S::Proposal>) -> Result<String, ModelError> {
        if !self.settings.is_shared() {
            return self.introduction("system.j2", view);
        }
        let mut values = self.fixed_values(view);
        values["background_facts"] = self.briefing.subject.background_facts();
        self.briefing.prompts.render("shared.j2", &values)
    }

    /// Describes the persona with the participant's own `system_prompt` if there is one, and
    /// otherwise with `template`.
    fn introduction(&self, template: &str, view: &View<S::Proposal>) -> Result<String, ModelError> {
        let values = self.fixed_values(view);
        let Some(template) = &self.settings.system_prompt else {
            return self.briefing.prompts.render(template, &values);
        };
        Ok(fill(template, |word| {
            Some(values[placeholder(word)?].as_str().unwrap_or_default().to_owned())
        }))
    }
}
