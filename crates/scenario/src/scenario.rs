//! A scenario with every default filled in: all that a meeting's results depend on.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tourmeet_agents::{ModelSettings, Wording};
use tourmeet_core::{AgentKind, Member, Persona, Question, SeatId, Seed};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_engine::{Protocol, Rules};
use tourmeet_itinerary::{Arrivals, Constraints};
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Profile, Utilities};

use crate::conflict::Conflict;
use crate::ids::{id, without_server};
use crate::recommender::Recommender;
use crate::solved::SolutionCache;
use crate::templates::OwnTemplates;

/// Everything that a meeting's results depend on, apart from its seed: the people, what they are to
/// agree on, and the rules.
///
/// Its JSON is hashed into ids. A field that is added later must be left out of the JSON while it
/// has its default, or stored meetings would no longer be found after an upgrade.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scenario {
    /// The name under which it is listed, and which models are told.
    pub title: String,
    /// What the whole group is to achieve, in prose.
    pub global_goals: String,
    /// The people, in the order of their seats.
    pub participants: Vec<Participant>,
    /// The constraints of a tour. They are empty for a decision; [`Self::matter`] gives those of
    /// either kind.
    pub constraints: Arc<Constraints>,
    /// The issues and the constraints of a decision, or none for a tour.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Arc<Decision>>,
    #[doc(hidden)]
    pub protocol: Protocol,
    #[doc(hidden)]
    pub arrivals: Arrivals,
    /// The provider that the file names. [`Self::web_provider`] gives the one that is used.
    pub(crate) search_provider: Option<String>,
    #[doc(hidden)]
    pub prompts: OwnTemplates,
    /// Whether `enable_post_eval` is false. It has no bearing on the meeting, or on its id.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[doc(hidden)]
    pub unrated: bool,
    /// How far its people's wishes are meant to differ.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
    /// What made it, if it was generated.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub written_by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub recommender: Option<Recommender>,
    #[serde(default, skip_serializing_if = "Wording::is_standard")]
    #[doc(hidden)]
    pub wording: Wording,
    /// The participants' labels, by their names. Nobody is told them, so they are in no id.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[doc(hidden)]
    pub labels: BTreeMap<String, String>,
    /// The researcher's questions. No answer enters the meeting, so they are in no id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub questions: Vec<Arc<Question>>,
    /// What real people did. It is never serialized, so it is in no id, no log and no seat's view.
    #[serde(skip)]
    #[doc(hidden)]
    pub observed: Option<Observed>,
    #[serde(skip)]
    pub(crate) solution: SolutionCache,
}

/// What real people did in a scenario. Anything that was not recorded is none, or is left out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Observed {
    /// Whether they agreed.
    pub agreed: Option<bool>,
    /// What they chose.
    pub outcome: Option<Outcome>,
    /// Each person's satisfaction from 1 to 10, by name.
    pub satisfaction: BTreeMap<String, f64>,
}

/// One person in a scenario, and how their seat is played.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Participant {
    #[doc(hidden)]
    pub persona: Persona,
    #[doc(hidden)]
    pub agent: AgentKind,
    #[doc(hidden)]
    pub profile: Option<Profile>,
    /// The model's name as it was typed, with any server index.
    #[doc(hidden)]
    pub model: Option<String>,
    /// The models for summaries, invitations and steps within a turn, by their keys in a file.
    #[doc(hidden)]
    pub helpers: BTreeMap<String, String>,
    #[doc(hidden)]
    pub model_settings: ModelSettings,
    #[doc(hidden)]
    pub seed: Option<u32>,
    #[doc(hidden)]
    pub max_steps: u32,
    /// If true, searches go to the web and the catalogue. If unset, they go to the catalogue alone.
    /// If false, this seat cannot search.
    #[doc(hidden)]
    pub web_search: Option<bool>,
}

impl Participant {
    #[doc(hidden)]
    pub const HELPERS: [&str; 3] = ["summary_model", "invitation_model", "step_model"];
    pub(crate) const DEFAULT_MAX_STEPS: u32 = 5;

    /// Their name, which no other participant in the scenario has.
    pub fn name(&self) -> &str {
        &self.persona.name
    }

    /// The description of them that a model is given.
    pub fn persona(&self) -> &Persona {
        &self.persona
    }

    /// Whether they facilitate the meeting or attend it.
    pub fn role(&self) -> tourmeet_core::Role {
        self.persona.role
    }

    /// What plays their seat: a model, rules, both, or a guest.
    pub fn agent(&self) -> AgentKind {
        self.agent
    }

    /// The model that plays them, if one does, without the index of its server.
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

impl Scenario {
    /// The name of whoever has this seat, which may be the judge, the mediator or a recommender.
    pub fn name(&self, seat: SeatId) -> &str {
        let outsider = match seat {
            SeatId::JUDGE => "The judge",
            SeatId::RECOMMENDER => "The recommender",
            _ => "The mediator",
        };
        self.participants.get(seat.index()).map_or(outsider, Participant::name)
    }

    /// What the meeting is about: a tour with its constraints, or a decision with its issues.
    pub fn matter(&self) -> Matter {
        self.decision
            .clone()
            .map_or_else(|| Matter::Tour(self.constraints.clone()), Matter::Decision)
    }

    /// Each seat's utility function, if it has a profile. Building them is slow, so keep them.
    #[doc(hidden)]
    pub fn utilities(&self) -> Utilities {
        Utilities::new(
            &self.matter(),
            self.participants.iter().map(|person| (person.name(), person.profile.as_ref())),
        )
    }

    /// Returns a function that gives a proposal's utility for each seat that has a profile.
    #[doc(hidden)]
    pub fn valuer(&self) -> impl Fn(&Offer) -> Vec<Option<f64>> + use<> {
        let utilities = self.utilities();
        move |offer| utilities.0.iter().map(|utility| Some(utility.as_ref()?.of(offer))).collect()
    }

    /// Whether the first plan to be adopted ends the meeting.
    #[doc(hidden)]
    pub fn ends_on_adoption(&self) -> bool {
        self.protocol.end_on_adoption
    }

    /// Whether a person or an outside program plays any seat.
    #[doc(hidden)]
    pub fn has_guests(&self) -> bool {
        self.participants.iter().any(|person| person.agent.is_guest())
    }

    /// Whether anyone has a profile, so that the meeting can be measured.
    #[doc(hidden)]
    pub fn has_profiles(&self) -> bool {
        self.participants.iter().any(|person| person.profile.is_some())
    }

    /// The turn rule and the voting rule, by name.
    #[doc(hidden)]
    pub fn rules(&self) -> (&str, &str) {
        (&self.protocol.turn_rule.name, &self.protocol.voting_rule.name)
    }

    /// The participants, with only what the engine needs to know of them.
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

    /// The same scenario as the first release read it, if that ignored a column of its catalogue
    /// which is now read.
    #[doc(hidden)]
    pub fn with_original_catalogue(&self) -> Option<Self> {
        let original = self.constraints.places.as_ref()?.original_reading.clone()?;
        let mut scenario = Self { solution: SolutionCache::default(), ..self.clone() };
        Arc::make_mut(&mut scenario.constraints).places = Some(original);
        Some(scenario)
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

    /// An id that is the same under every model, setting and seat order, so that results can be
    /// paired by it.
    #[doc(hidden)]
    pub fn scenario_id(&self) -> String {
        let mut people: Vec<_> =
            self.participants.iter().map(|p| (&p.persona, &p.profile)).collect();
        people.sort_by_key(|(persona, _)| &persona.name);
        let matter = match self.matter() {
            Matter::Tour(constraints) => json!(constraints.without_note()),
            Matter::Decision(decision) => json!(decision),
        };
        id(&json!([self.title, self.global_goals, people, matter]))
    }

    /// The scenario without what only the researcher knows.
    pub(crate) fn without_annotations(&self) -> Self {
        Self { labels: BTreeMap::new(), questions: Vec::new(), observed: None, ..self.clone() }
    }

    /// An id of everything that can shape a meeting. Meeting ids are derived from it.
    #[doc(hidden)]
    pub fn setup_id(&self) -> String {
        let mut hashed = Self {
            unrated: false,
            constraints: self.constraints.without_note().into(),
            ..self.without_annotations()
        };
        for person in &mut hashed.participants {
            let models = person.model.iter_mut().chain(person.helpers.values_mut());
            models.for_each(|model| *model = without_server(model));
        }
        id(&json!(hashed))
    }
}
