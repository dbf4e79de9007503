//! Notices of what a server or a seat will not do as a scenario asks.

use std::collections::BTreeSet;

use tourmeet_config::Config;
use tourmeet_document::Problem;

use crate::{Participant, Scenario};

/// Lists the settings in these scenarios that a seat, a model or a search provider will ignore.
pub(crate) fn caveats(scenarios: &[Scenario], config: &Config) -> Vec<Problem> {
    let people = scenarios.iter().flat_map(|scenario| &scenario.participants);
    let with_temperature: BTreeSet<String> = people
        .filter(|person| person.model_settings.temperature.is_some())
        .filter_map(Participant::model)
        .collect();
    let of_models = with_temperature
        .iter()
        .filter_map(|model| config.models.temperature_caveat(&model.parse().ok()?))
        .map(|caveat| Problem::of("model", caveat));
    let providers: BTreeSet<&str> = scenarios.iter().filter_map(Scenario::web_provider).collect();
    let of_searches = providers
        .into_iter()
        .filter_map(|provider| config.searches.caveat(provider))
        .map(|caveat| Problem::of("search", caveat));
    let has_unasked_seat = |scenario: &Scenario| {
        !scenario.questions.is_empty()
            && scenario.participants.iter().any(|person| !person.agent.uses_model())
    };
    let of_questions = scenarios.iter().any(has_unasked_seat).then(|| {
        Problem::of(
            "questions",
            "are put only to the seats that a model plays, so the others have no answers",
        )
    });
    of_models.chain(of_searches).chain(of_questions).collect()
}
