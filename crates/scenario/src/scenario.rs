//! A scenario with every default filled in: all that a meeting's results depend on.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tourmeet_agents::ModelSettings;
use tourmeet_core::{AgentKind, Member, Persona, SeatId, Seed, digest};
use tourmeet_decision::Decision;
use tourmeet_engine::{Protocol, Rules};
use tourmeet_itinerary::{Arrivals, Constraints};
use tourmeet_llm::ModelName;
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Profile, Utilities};

use crate::Conflict;
use crate::solving::SolutionCache;
use crate::templates::OwnTemplates;

/// Part of every id, so that a new way of hashing cannot collide with an old one.
const ID_VERSION: u32 = 1;
const ID_LENGTH: usize = 16;

/// Its JSON is hashed into ids. A field added later must be left out of the JSON while it has its
/// default, or an upgrade would orphan every stored meeting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenario {
    pub title: String,
    pub global_goals: String,
    pub participants: Vec<Participant>,
    /// A tour's; empty for a decision.
    pub constraints: Arc<Constraints>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Arc<Decision>>,
    #[doc(hidden)]
    pub protocol: Protocol,
    #[doc(hidden)]
    pub arrivals: Arrivals,
    /// As stated; see [`Self::web_provider`].
    pub(crate) search_provider: Option<String>,
    #[doc(hidden)]
    pub prompts: OwnTemplates,
    /// `enable_post_eval = false`. It has no bearing on the meeting, or on its id.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[doc(hidden)]
    pub unrated: bool,
    /// How far its people's wishes are meant to differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
    /// What made it, if it was generated.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub written_by: String,
    #[serde(skip)]
    pub(crate) solution: SolutionCache,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Participant {
    #[doc(hidden)]
    pub persona: Persona,
    #[doc(hidden)]
    pub agent: AgentKind,
    #[doc(hidden)]
    pub profile: Option<Profile>,
    /// As typed, with any server index.
    #[doc(hidden)]
    pub model: Option<String>,
    /// The models for lesser work, by their keys in a file.
    #[doc(hidden)]
    pub helpers: BTreeMap<String, String>,
    #[doc(hidden)]
    pub model_settings: ModelSettings,
    #[doc(hidden)]
    pub seed: Option<u32>,
    #[doc(hidden)]
    pub max_steps: u32,
    /// True is the web and the catalogue; none, the catalogue alone; false, no search at all.
    #[doc(hidden)]
    pub web_search: Option<bool>,
}

impl Participant {
    #[doc(hidden)]
    pub const HELPERS: [&str; 3] = ["summary_model", "invitation_model", "step_model"];
    pub(crate) const USUAL_STEPS: u32 = 5;

    pub fn name(&self) -> &str {
        &self.persona.name
    }

    pub fn persona(&self) -> &Persona {
        &self.persona
    }

    pub fn role(&self) -> tourmeet_core::Role {
        self.persona.role
    }

    pub fn agent(&self) -> AgentKind {
        self.agent
    }

    /// Without the server that it runs on.
    pub fn model(&self) -> Option<String> {
        self.model.as_deref().map(without_server)
    }

    /// The seed of this seat's own draws, in a meeting that has `meeting_seed`.
    #[doc(hidden)]
    pub fn own_seed(&self, meeting_seed: Seed) -> Seed {
        meeting_seed.derive(self.name(), self.seed.map_or(0, |own| u64::from(own) + 1))
    }

    pub(crate) fn member(&self, has_places: bool) -> Member {
        Member {
            name: self.persona.name.clone(),
            role: self.persona.role,
            influence: self.profile.as_ref().map_or(1.0, |profile| profile.influence),
            max_steps: self.max_steps,
            can_search: self.web_search.unwrap_or(has_places),
            may_pass: self.agent == AgentKind::Human,
        }
    }
}

pub fn without_server(typed: &str) -> String {
    typed.parse().map_or_else(|_| typed.into(), |name: ModelName| name.without_server())
}

pub fn id(parts: &Value) -> String {
    digest(&json!([ID_VERSION, parts]).to_string())[..ID_LENGTH].to_owned()
}

impl Scenario {
    pub fn name(&self, seat: SeatId) -> &str {
        let outsider = if seat == SeatId::JUDGE { "The judge" } else { "The mediator" };
        self.participants.get(seat.index()).map_or(outsider, Participant::name)
    }

    pub fn matter(&self) -> Matter {
        self.decision
            .clone()
            .map_or_else(|| Matter::Tour(self.constraints.clone()), Matter::Decision)
    }

    #[doc(hidden)]
    pub fn worths(&self) -> Utilities {
        Utilities::new(
            &self.matter(),
            self.participants.iter().map(|person| person.profile.as_ref()),
        )
    }

    /// What a proposal is worth to each seat that has a profile.
    #[doc(hidden)]
    pub fn valuer(&self) -> impl Fn(&Offer) -> Vec<Option<f64>> + use<> {
        let worths = self.worths();
        move |offer| worths.0.iter().map(|worth| Some(worth.as_ref()?.of(offer))).collect()
    }

    /// Whether the first plan to be adopted ends the meeting.
    #[doc(hidden)]
    pub fn ends_on_adoption(&self) -> bool {
        self.protocol.end_on_adoption
    }

    #[doc(hidden)]
    pub fn has_guests(&self) -> bool {
        self.participants.iter().any(|person| person.agent.is_guest())
    }

    #[doc(hidden)]
    pub fn has_profiles(&self) -> bool {
        self.participants.iter().any(|person| person.profile.is_some())
    }

    /// The turn rule and the voting rule, by name.
    #[doc(hidden)]
    pub fn rules(&self) -> (&str, &str) {
        (&self.protocol.turn_rule.name, &self.protocol.voting_rule.name)
    }

    #[doc(hidden)]
    pub fn members(&self) -> Vec<Member> {
        self.participants.iter().map(|p| p.member(self.constraints.places.is_some())).collect()
    }

    /// The engine's rules for these members. The error says why the protocol cannot be used.
    #[doc(hidden)]
    pub fn engine_rules(&self, members: Vec<Member>) -> Result<Rules, String> {
        Rules::new(self.protocol.clone(), members)
            .map_err(|problems| problems.into_iter().map(|problem| problem.message).collect())
    }

    /// The same people, each moved forward by so many seats.
    #[doc(hidden)]
    pub fn rotated(&self, seats: usize) -> Self {
        let mut rotated = Self { solution: SolutionCache::default(), ..self.clone() };
        rotated.participants.rotate_left(seats);
        rotated
    }

    /// The same scenario with other templates.
    #[doc(hidden)]
    pub fn with_templates(&self, prompts: OwnTemplates) -> Self {
        Self { prompts, ..self.clone() }
    }

    /// Every model that may be called, as typed.
    #[doc(hidden)]
    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.participants
            .iter()
            .flat_map(|p| p.model.iter().chain(p.helpers.values()))
            .map(String::as_str)
    }

    /// Where searches of the web go, if anyone may make one.
    #[doc(hidden)]
    pub fn web_provider(&self) -> Option<&str> {
        let is_used = self.participants.iter().any(|person| person.web_search == Some(true));
        is_used.then(|| self.search_provider.as_deref().unwrap_or(tourmeet_search::USUAL_BACKEND))
    }

    /// The same under every model, setting and seating, so that results can be paired by it.
    #[doc(hidden)]
    pub fn scenario_id(&self) -> String {
        let mut people: Vec<_> =
            self.participants.iter().map(|p| (&p.persona, &p.profile)).collect();
        people.sort_by_key(|(persona, _)| &persona.name);
        let matter = self
            .decision
            .as_ref()
            .map_or_else(|| json!(self.constraints.without_note()), |decision| json!(decision));
        id(&json!([self.title, self.global_goals, people, matter]))
    }

    #[doc(hidden)]
    pub fn setup_id(&self) -> String {
        let mut anywhere = Self {
            unrated: false,
            constraints: self.constraints.without_note().into(),
            ..self.clone()
        };
        for person in &mut anywhere.participants {
            let models = person.model.iter_mut().chain(person.helpers.values_mut());
            models.for_each(|model| *model = without_server(model));
        }
        id(&json!(anywhere))
    }
}
