//! Reads `observed`, which is what real people did in a scenario.

use tourmeet_core::find_member;
use tourmeet_document::Field;

use super::outcome;
use crate::{Observed, Scenario};

pub(super) fn read(field: &Field, scenario: &Scenario) -> Observed {
    let table = field.table("under `observed`");
    let mut observed = Observed::default();
    table.set("agreed", &mut observed.agreed, |field| field.flag().map(Some));
    if let Some(choices) = table.get_any(&["choices", "choice"]) {
        match (&scenario.decision, observed.agreed) {
            (None, _) => choices
                .fault("goes only with a decision; a tour may have `agreed` and `satisfaction`"),
            (_, Some(false)) => choices.fault("cannot go with `agreed = false`; keep one"),
            (Some(decision), _) => observed.outcome = Some(outcome::choices(&choices, decision)),
        }
        observed.agreed = Some(true);
    }
    for (typed, score) in table.get("satisfaction").map(|field| field.pairs()).unwrap_or_default() {
        let people = scenario.participants.iter().map(|person| person.name());
        let Ok(seat) = find_member(typed, people).map_err(|error| score.fault(error)) else {
            continue;
        };
        let name = scenario.name(seat).to_owned();
        let is_blank = score.text() == Some("");
        let number = (!is_blank).then(|| score.number(1.0..=10.0)).flatten();
        if number.is_some_and(|number| observed.satisfaction.insert(name, number).is_some()) {
            score.fault("is given twice; keep one");
        }
    }
    observed
}
