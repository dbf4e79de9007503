//! Builds a scenario's engine, and the seat that plays each participant.

mod wrappers;

use std::sync::Arc;
use std::time::Duration;

use tourmeet_agents::{
    Briefing, Choice, Deliberation, DraftSeat, JudgeSeat, ModelSeat, ModelSettings, Patience,
    Prompts, Pseudonyms, SeatModels, Subject, Tour, profile_facts,
};
use tourmeet_bargaining::HybridSeat;
use tourmeet_core::chat::{ChatModel, PromptTrail};
use tourmeet_core::{
    AgentKind, Body, Event, Persona, Proposal, Search, Seat, SeatId, Seed, Unreadable,
};
use tourmeet_engine::{Anonymity, Meeting};
use tourmeet_llm::{Meter, ModelName};
use tourmeet_measures::{ProfiledMeeting, Profiles};
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::Utility;

use crate::driver::SpeechRelay;
use crate::{Config, Judging, Participant, Scenario};
use wrappers::{CatalogueAndWeb, Paced, Vacant};

/// Finds the model for a name. Replays pass one that calls no server.
pub(crate) type Connect<'a> = &'a dyn Fn(&ModelName) -> Result<Arc<dyn ChatModel>, String>;

/// A meeting's engine, with the seats and the searches that serve it.
pub(crate) struct SeatedMeeting<P: Proposal> {
    pub meeting: Meeting<P>,
    /// The seats in order. A judge of the transcript or a recommender, if there is one, comes last.
    pub seats: Vec<Box<dyn Seat<P>>>,
    /// Where each seat's searches go.
    pub searches: Vec<Arc<dyn Search>>,
    /// The earlier prompts, against which each new one is shortened before it is stored.
    pub trail: PromptTrail,
    /// Where the seats' words go while they are being written.
    pub speech: Option<SpeechRelay>,
}

impl<P: Proposal> SeatedMeeting<P> {
    /// Applies events that were stored earlier.
    pub(crate) fn catch_up(&mut self, stored: &[Event<P>]) {
        for event in stored {
            self.meeting.apply(event);
            if let Body::Called { call } = &event.body {
                self.trail.restore(call);
            }
        }
    }
}

/// Seats a meeting with real models and real web searches.
pub(crate) fn live(
    profiles: &Profiles,
    judging: Option<&Judging>,
    config: &Config,
    meter: &Arc<Meter>,
    pace: Duration,
) -> Result<SeatedMeeting<Offer>, String> {
    let scenario = profiles.scenario;
    let mut seated = seat(profiles, judging, &|name| config.models.connect(name, meter.clone()))?;
    if let Some(provider) = scenario.web_provider().filter(|_| judging.is_none()) {
        let web = config.searches.connect(provider)?;
        let searchers = seated.searches.iter_mut().zip(&scenario.participants);
        for (search, _) in searchers.filter(|(_, person)| person.web_search == Some(true)) {
            *search = Arc::new(CatalogueAndWeb { catalogue: search.clone(), web: web.clone() });
        }
    }
    for (seat, person) in seated.seats.iter_mut().zip(&scenario.participants) {
        if person.agent == AgentKind::Rules && !pace.is_zero() {
            let inner = std::mem::replace(seat, Box::new(Vacant));
            *seat = Box::new(Paced { inner, pause: pace, meter: meter.clone() });
        }
    }
    Ok(seated)
}

/// Seats a meeting with the models that `connect` gives. Searches go to the catalogue alone.
pub(crate) fn seat(
    profiles: &Profiles,
    judging: Option<&Judging>,
    connect: Connect,
) -> Result<SeatedMeeting<Offer>, String> {
    match profiles.scenario.matter() {
        Matter::Tour(constraints) => seat_for(
            Tour::new(constraints, profiles.scenario.arrivals, wishes_in_words(profiles.scenario)),
            profiles,
            judging,
            connect,
        ),
        Matter::Decision(decision) => seat_for(Choice(decision), profiles, judging, connect),
    }
}

fn seat_for<S: Subject<Proposal = Offer>>(
    subject: S,
    profiles: &Profiles,
    judging: Option<&Judging>,
    connect: Connect,
) -> Result<SeatedMeeting<Offer>, String> {
    let Profiles { scenario, seed, .. } = *profiles;
    let ProfiledMeeting { meeting, utilities, by_rule, voting } = ProfiledMeeting::new(profiles)?;
    let briefing = briefing(subject, scenario, voting, seed)?;
    let mut seats: Vec<Box<dyn Seat<Offer>>> = Vec::new();
    let personas: Vec<Persona> =
        scenario.participants.iter().zip(&utilities.0).map(persona_for_model).collect();
    if let Some(Judging { model: Some(judge), context_length, .. }) = judging {
        let model = connect(&judge.parse().map_err(|Unreadable(why)| why)?)?;
        let mut settings = ModelSettings::default();
        settings.max_context_length = context_length.unwrap_or(settings.max_context_length);
        for (at, personas) in (0_u32..).zip(personas.chunks(1).chain([&personas[..]])) {
            let briefing = briefing.clone();
            let settings = settings.clone();
            let model = model.clone();
            seats.push(Box::new(JudgeSeat {
                briefing,
                personas: personas.to_vec(),
                settings,
                model,
                seed: seed.derive("judge", at),
            }));
        }
        return Ok(SeatedMeeting {
            meeting,
            seats,
            searches: Vec::new(),
            trail: Default::default(),
            speech: None,
        });
    }
    let people = scenario.participants.iter().zip(by_rule).zip(personas.iter().zip(&utilities.0));
    for ((person, rules), (persona, utility)) in people {
        let rules = rules.ok_or_else(|| format!("{} has no profile", person.name()));
        let model = || -> Result<Box<dyn Seat<Offer>>, String> {
            let persona = persona.clone();
            let settings = person.model_settings.clone();
            Ok(Box::new(ModelSeat {
                briefing: briefing.clone(),
                persona,
                facts: utility.clone().map(|utility| {
                    Box::new(move |offer: &Offer| profile_facts(&utility, offer)) as _
                }),
                is_hybrid: person.agent == AgentKind::Hybrid,
                settings,
                cast: seat_models(person, connect)?,
                seed: person.own_seed(seed),
                standing: Default::default(),
            }))
        };
        let matter = scenario.matter();
        let max_retries = scenario.protocol.max_retries;
        seats.push(match person.agent {
            AgentKind::Rules => Box::new(rules?),
            AgentKind::Hybrid => {
                Box::new(HybridSeat { model: model()?, rules: rules?, matter, max_retries })
            }
            AgentKind::Human | AgentKind::Remote => Box::new(Vacant),
            AgentKind::Llm => model()?,
            _ => unreachable!(),
        });
    }
    let catalogue: Arc<dyn Search> = scenario.constraints.places.clone().unwrap_or_default();
    Ok(SeatedMeeting {
        meeting,
        searches: vec![catalogue; seats.len()],
        seats,
        trail: Default::default(),
        speech: None,
    })
}

fn briefing<S>(
    subject: S,
    scenario: &Scenario,
    voting: String,
    seed: Seed,
) -> Result<Arc<Briefing<S>>, String> {
    let seats = SeatId::all(scenario.participants.len()).zip(&scenario.participants);
    let models = seats.filter(|(_, person)| person.agent.uses_model());
    let patience = Patience {
        model_seats: models.map(|(seat, _)| seat).collect(),
        attempts: scenario.protocol.max_retries + 1,
        max_turns: scenario.protocol.max_turns,
    };
    Ok(Arc::new(Briefing {
        patience,
        title: scenario.title.clone(),
        global_goals: scenario.global_goals.clone(),
        voting,
        ends_on_adoption: scenario.protocol.end_on_adoption,
        has_discussion: scenario.protocol.has_discussion(),
        pseudonyms: (scenario.protocol.anonymous == Anonymity::Speakers)
            .then(|| pseudonyms(scenario, seed)),
        prompts: Prompts::shared(&scenario.prompts.texts, scenario.wording)?,
        subject,
        record: Default::default(),
    }))
}

fn pseudonyms(scenario: &Scenario, seed: Seed) -> Pseudonyms {
    let mut people: Vec<&str> = scenario.participants.iter().map(Participant::name).collect();
    // Sorting gives a person the same number in every rotation of the seats.
    people.sort_unstable();
    let things: Vec<String> = match scenario.matter() {
        Matter::Tour(constraints) => {
            let places = constraints.places.iter().flat_map(|catalogue| catalogue.places());
            places.map(|place| place.name.clone()).collect()
        }
        Matter::Decision(decision) => {
            let names =
                |term| [decision.issue_of(term).to_owned(), decision.option(term).name.clone()];
            decision.terms().flat_map(names).collect()
        }
    };
    Pseudonyms::new(people, things.iter().map(String::as_str), seed)
}

/// Builds a seat in which the model `own` drafts proposals for the guest `person`.
pub(crate) fn drafter(
    scenario: &Scenario,
    seed: Seed,
    person: &Participant,
    own: Arc<dyn ChatModel>,
    wishes: Vec<String>,
    draft: Option<Offer>,
) -> Result<Arc<dyn Seat<Offer>>, String> {
    fn boxed<S: Subject<Proposal = Offer>>(
        briefing: Arc<Briefing<S>>,
        (persona, cast, seed, wishes, draft): (
            Persona,
            SeatModels,
            Seed,
            Vec<String>,
            Option<Offer>,
        ),
    ) -> Arc<dyn Seat<Offer>> {
        let seat = ModelSeat {
            briefing,
            persona,
            facts: None,
            is_hybrid: false,
            settings: drafting_settings(),
            cast,
            seed,
            standing: Default::default(),
        };
        Arc::new(DraftSeat { seat, wishes, draft })
    }
    let cast = SeatModels { own, summary: None, invitation: None, step: None };
    let parts = (person.persona.clone(), cast, person.own_seed(seed), wishes, draft);
    let voting = scenario.engine_rules(scenario.members())?.describe_voting();
    Ok(match scenario.matter() {
        Matter::Tour(constraints) => {
            let tour = Tour::new(constraints, Default::default(), wishes_in_words(scenario));
            boxed(briefing(tour, scenario, voting, seed)?, parts)
        }
        Matter::Decision(decision) => {
            boxed(briefing(Choice(decision), scenario, voting, seed)?, parts)
        }
    })
}

/// A draft comes before the person has announced anything, so there are no words to hold it to.
fn drafting_settings() -> ModelSettings {
    let mut settings = ModelSettings::default();
    settings.deliberation = Deliberation::None;
    settings
}

/// Words for what each participant wants from a tour, and then for the group's own goals.
fn wishes_in_words(scenario: &Scenario) -> Vec<String> {
    let of_person = |person: &Participant| {
        let mut words = Vec::new();
        if let Some(profile) = &person.profile {
            let liked = profile.likes.iter().filter(|(_, liking)| **liking > 0.0);
            words.extend(
                profile.must_see.iter().chain(liked.map(|(name, _)| name)).map(String::as_str),
            );
        }
        words.extend([&*person.persona.personal_goals, &person.persona.preferences]);
        words.join(" ")
    };
    scenario.participants.iter().map(of_person).chain([scenario.global_goals.clone()]).collect()
}

/// A persona as it is described to a model. In a decision, the profile is put into words too.
fn persona_for_model((person, utility): (&Participant, &Option<Utility>)) -> Persona {
    let mut persona = person.persona.clone();
    if let Some(Utility::Decision(utility)) = utility {
        persona.preferences =
            format!("{} {}", persona.preferences, Choice::priorities(utility)).trim().into();
    }
    persona
}

fn seat_models(person: &Participant, connect: Connect) -> Result<SeatModels, String> {
    let model = |typed: &String| connect(&typed.parse().map_err(|Unreadable(why)| why)?);
    let helper = |key: &str| person.helpers.get(key).map(model).transpose();
    let unplayed =
        || format!("no model is set for {}; pass one like --model ollama/qwen3:8b", person.name());
    Ok(SeatModels {
        own: model(person.model.as_ref().ok_or_else(unplayed)?)?,
        summary: helper("summary_model")?,
        invitation: helper("invitation_model")?,
        step: helper("step_model")?,
    })
}
