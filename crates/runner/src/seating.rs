//! From a scenario to an engine and the seats round it.

use std::sync::Arc;

use tourmeet_agents::{
    Briefing, Cast, Choice, HybridSeat, JudgeSeat, ModelSeat, ModelSettings, Prompts, RuleMediator,
    RuleSeat, Subject, Tour,
};
use tourmeet_core::chat::ChatModel;
use tourmeet_core::{AgentKind, BoxFuture, Findings, Persona, Search, Seat, Seed, Unreadable};
use tourmeet_engine::{Meeting, Rules};
use tourmeet_llm::{Meter, ModelName};
use tourmeet_subject::{Matter, Offer};
use tourmeet_utility::{Worth, Worths};

use crate::driver::Table;
use crate::{Config, Judging, Participant, Scenario};

type Connect<'a> = &'a dyn Fn(&ModelName) -> Result<Arc<dyn ChatModel>, String>;

/// With real models and the web.
pub(crate) fn live(
    scenario: &Scenario,
    seed: Seed,
    judging: Option<&Judging>,
    config: &Config,
    meter: &Arc<Meter>,
) -> Result<Table<Offer>, String> {
    let mut table =
        seat(scenario, seed, judging, &|name| config.models.connect(name, meter.clone()))?;
    if let Some(provider) = scenario.web_provider().filter(|_| judging.is_none()) {
        let web = config.searches.connect(provider)?;
        let searchers = table.searches.iter_mut().zip(&scenario.participants);
        for (search, _) in searchers.filter(|(_, person)| person.web_search == Some(true)) {
            *search = Arc::new(Both(search.clone(), web.clone()));
        }
    }
    Ok(table)
}

/// An engine, and what each seat's profile would do, whoever sits there.
pub(crate) struct Frame {
    pub meeting: Meeting<Offer>,
    pub worths: Arc<Worths>,
    pub by_rule: Vec<Option<RuleSeat>>,
    voting: String,
}

impl Frame {
    pub(crate) fn new(scenario: &Scenario, seed: Seed) -> Result<Self, String> {
        let worths = Arc::new(scenario.worths());
        let rule_seat = |(person, worth): (&Participant, &Option<Worth>)| {
            Some(RuleSeat::new(
                worth.clone()?,
                person.persona.explanation_style,
                own_seed(person, seed),
            ))
        };
        let by_rule: Vec<_> = scenario.participants.iter().zip(&worths.0).map(rule_seat).collect();
        let mut members = scenario.members();
        for ((member, person), rules) in
            members.iter_mut().zip(&scenario.participants).zip(&by_rule)
        {
            member.may_pass = person.agent != AgentKind::Llm
                && rules.as_ref().is_some_and(|rules| rules.best().is_none());
        }
        let rules = Rules::new(scenario.protocol.clone(), members).map_err(|problems| {
            problems.into_iter().map(|problem| problem.message).collect::<String>()
        })?;
        let voting = rules.describe_voting();
        let meeting = Meeting::new(rules, scenario.matter().into(), seed)
            .with_mediator(Box::new(RuleMediator(scenario.matter())))
            .with_arbiter(worths.clone());
        Ok(Self { meeting, worths, by_rule, voting })
    }
}

fn own_seed(person: &Participant, seed: Seed) -> Seed {
    seed.derive(person.name(), person.seed.map_or(0, |own| u64::from(own) + 1))
}

/// Searches go to the catalogue alone.
pub(crate) fn seat(
    scenario: &Scenario,
    seed: Seed,
    judging: Option<&Judging>,
    connect: Connect,
) -> Result<Table<Offer>, String> {
    match scenario.matter() {
        Matter::Tour(constraints) => seat_for(
            Tour { constraints, arrivals: scenario.arrivals },
            scenario,
            seed,
            judging,
            connect,
        ),
        Matter::Decision(decision) => seat_for(Choice(decision), scenario, seed, judging, connect),
    }
}

fn seat_for<S: Subject<Proposal = Offer>>(
    subject: S,
    scenario: &Scenario,
    seed: Seed,
    judging: Option<&Judging>,
    connect: Connect,
) -> Result<Table<Offer>, String> {
    let Frame { meeting, worths, by_rule, voting } = Frame::new(scenario, seed)?;
    let briefing = Arc::new(Briefing {
        title: scenario.title.clone(),
        global_goals: scenario.global_goals.clone(),
        voting,
        ends_on_adoption: scenario.protocol.end_on_adoption,
        prompts: Arc::new(Prompts::new(&scenario.prompts)?),
        subject,
    });
    let mut seats: Vec<Box<dyn Seat<Offer>>> = Vec::new();
    let personas: Vec<Persona> = scenario.participants.iter().zip(&worths.0).map(told).collect();
    if let Some(Judging { model: Some(judge), context_length, .. }) = judging {
        let (model, mut settings) =
            (connect(&judge.parse().map_err(|Unreadable(why)| why)?)?, ModelSettings::default());
        settings.max_context_length = context_length.unwrap_or(settings.max_context_length);
        for (at, personas) in (0_u32..).zip(personas.chunks(1).chain([&personas[..]])) {
            let (briefing, settings, model) = (briefing.clone(), settings.clone(), model.clone());
            seats.push(Box::new(JudgeSeat {
                briefing,
                personas: personas.to_vec(),
                settings,
                model,
                seed: seed.derive("judge", at),
            }));
        }
        return Ok(Table { meeting, seats, searches: Vec::new(), trail: Default::default() });
    }
    for ((person, rules), persona) in scenario.participants.iter().zip(by_rule).zip(&personas) {
        let rules = rules.ok_or_else(|| format!("{} has no profile", person.name()));
        let model = || -> Result<Box<dyn Seat<Offer>>, String> {
            let (persona, settings) = (persona.clone(), person.model_settings.clone());
            Ok(Box::new(ModelSeat {
                briefing: briefing.clone(),
                persona,
                settings,
                cast: cast(person, connect)?,
                seed: own_seed(person, seed),
            }))
        };
        let (matter, max_retries) = (scenario.matter(), scenario.protocol.max_retries);
        seats.push(match person.agent {
            AgentKind::Rules => Box::new(rules?),
            AgentKind::Hybrid => {
                Box::new(HybridSeat { model: model()?, rules: rules?, matter, max_retries })
            }
            _ => model()?,
        });
    }
    let catalogue: Arc<dyn Search> = scenario.constraints.places.clone().unwrap_or_default();
    Ok(Table { meeting, searches: vec![catalogue; seats.len()], seats, trail: Default::default() })
}

/// A persona as a model is told it: in a decision, with its profile put into words.
fn told((person, worth): (&Participant, &Option<Worth>)) -> Persona {
    let mut persona = person.persona.clone();
    if let Some(Worth::Decision(preference)) = worth {
        persona.preferences =
            format!("{} {}", persona.preferences, Choice::priorities(preference)).trim().into();
    }
    persona
}

fn cast(person: &Participant, connect: Connect) -> Result<Cast, String> {
    let model = |typed: &String| connect(&typed.parse().map_err(|Unreadable(why)| why)?);
    let helper = |key: &str| person.helpers.get(key).map(model).transpose();
    let unplayed =
        || format!("no model is set for {}; pass one like --model ollama/qwen3:8b", person.name());
    Ok(Cast {
        own: model(person.model.as_ref().ok_or_else(unplayed)?)?,
        summary: helper("summary_model")?,
        invitation: helper("invitation_model")?,
        step: helper("step_model")?,
    })
}

/// The catalogue's results, and then the web's.
struct Both(Arc<dyn Search>, Arc<dyn Search>);

impl Search for Both {
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings> {
        Box::pin(async move {
            let (known, mut findings) = (self.0.search(query).await, self.1.search(query).await);
            findings.results.splice(..0, known.results);
            findings
        })
    }
}
