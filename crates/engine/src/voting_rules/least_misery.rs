use super::Entry;
use super::by_score::{ByScore, Measure};

pub(super) const LOWEST: Measure = Measure {
    name: "lowest score",
    of: |scores| scores.iter().copied().min().map_or(0.0, f64::from),
};

pub(super) const RULE: Entry = Entry {
    name: "least_misery",
    options: &["floor"],
    build: |options| {
        let floor = options.score("floor").map(|floor| (LOWEST, floor));
        Box::new(ByScore { measure: LOWEST, floor })
    },
};
