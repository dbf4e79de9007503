//! From a scenario to an engine and the seats round it.

use std::sync::Arc;

use tourmeet_agents::{Briefing, Cast, ModelSeat, Prompts, RuleSeat, Tour};
use tourmeet_core::chat::ChatModel;
use tourmeet_core::{AgentKind, BoxFuture, Findings, Search, Seat, Seed, Unreadable};
use tourmeet_engine::{Meeting, Rules};
use tourmeet_itinerary::Itinerary;
use tourmeet_llm::{Meter, ModelName};
use tourmeet_utility::{Ground, Taste};

use crate::driver::Table;
use crate::{Config, Participant, Scenario};

type Connect<'a> = &'a dyn Fn(&ModelName) -> Result<Arc<dyn ChatModel>, String>;

/// With real models and the web.
pub(crate) fn live(
    scenario: &Scenario,
    seed: Seed,
    config: &Config,
    meter: &Arc<Meter>,
) -> Result<Table<Itinerary>, String> {
    let mut table = seat(scenario, seed, &|name| config.models.connect(name, meter.clone()))?;
    if let Some(provider) = scenario.web_provider() {
        let web = config.searches.connect(provider)?;
        let searchers = table.searches.iter_mut().zip(&scenario.participants);
        for (search, _) in searchers.filter(|(_, person)| person.web_search == Some(true)) {
            *search = Arc::new(Both(search.clone(), web.clone()));
        }
    }
    Ok(table)
}

/// Searches go to the catalogue alone.
pub(crate) fn seat(
    scenario: &Scenario,
    seed: Seed,
    connect: Connect,
) -> Result<Table<Itinerary>, String> {
    let constraints = &scenario.constraints;
    let rules = Rules::new(scenario.protocol.clone(), scenario.members()).map_err(|problems| {
        problems.into_iter().map(|problem| problem.message).collect::<String>()
    })?;
    let briefing = Arc::new(Briefing {
        title: scenario.title.clone(),
        global_goals: scenario.global_goals.clone(),
        voting: rules.describe_voting(),
        prompts: Arc::new(Prompts::new(&scenario.prompts)?),
        subject: Tour { constraints: constraints.clone(), arrivals: scenario.arrivals },
    });
    let ground = Arc::new(Ground::new(constraints.clone()));
    let mut seats: Vec<Box<dyn Seat<Itinerary>>> = Vec::new();
    for person in &scenario.participants {
        let seed = seed.derive(person.name(), person.seed.map_or(0, |own| u64::from(own) + 1));
        seats.push(if person.agent == AgentKind::Rules {
            let profile = person
                .profile
                .clone()
                .ok_or_else(|| format!("{} has no profile", person.name()))?;
            Box::new(RuleSeat::new(
                Taste::new(profile, ground.clone()),
                person.persona.explanation_style,
                seed,
            ))
        } else {
            Box::new(ModelSeat {
                briefing: briefing.clone(),
                persona: person.persona.clone(),
                settings: person.model_settings.clone(),
                cast: cast(person, connect)?,
                seed,
            })
        });
    }
    let searches =
        vec![constraints.places.clone().unwrap_or_default() as Arc<dyn Search>; seats.len()];
    Ok(Table {
        meeting: Meeting::new(rules, constraints.clone(), seed),
        seats,
        searches,
        trail: Default::default(),
    })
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
