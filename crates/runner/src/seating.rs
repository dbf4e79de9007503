//! From a scenario to an engine and the seats round it.

use std::sync::Arc;

use tourmeet_agents::{Briefing, ModelSeat, Prompts, RuleSeat, Tour};
use tourmeet_core::{AgentKind, Search, Seat, Seed};
use tourmeet_engine::{Meeting, Rules};
use tourmeet_itinerary::Itinerary;
use tourmeet_llm::Models;
use tourmeet_utility::{Ground, Taste};

use crate::driver::Table;
use crate::meeting::Planned;

/// Fails only if the scenario was loaded for checking alone.
pub(crate) fn seat(planned: &Planned, models: &Models) -> Result<Table<Itinerary>, String> {
    let scenario = &planned.setup.scenario;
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
    // Settings are left out, so that two conditions of one scenario share their luck.
    let seed = Seed(planned.seed as u64).derive(&planned.setup.scenario_id, planned.repeat);
    let mut seats: Vec<Box<dyn Seat<Itinerary>>> = Vec::new();
    for person in &scenario.participants {
        let seed = seed.derive(person.name(), person.seed.map_or(0, |own| u64::from(own) + 1));
        let unplayed = || format!("{} has no model or profile", person.name());
        seats.push(if person.agent == AgentKind::Rules {
            let taste = Taste::new(person.profile.clone().ok_or_else(unplayed)?, ground.clone());
            Box::new(RuleSeat::new(taste, person.persona.explanation_style, seed))
        } else {
            let name = person.model.as_ref().and_then(|name| name.parse().ok());
            Box::new(ModelSeat {
                briefing: briefing.clone(),
                persona: person.persona.clone(),
                settings: person.model_settings.clone(),
                model: models.connect(&name.ok_or_else(unplayed)?)?,
                seed,
            })
        });
    }
    let search = constraints.places.clone().unwrap_or_default() as Arc<dyn Search>;
    Ok(Table { meeting: Meeting::new(rules, constraints.clone(), seed), seats, search })
}
