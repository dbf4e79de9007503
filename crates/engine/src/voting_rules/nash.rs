use super::Entry;
use super::by_score::{ByScore, Measure};
use super::least_misery::LOWEST;

/// Two plans are compared among the same people, so this ranks them as the product would.
const GEOMETRIC_MEAN: Measure = Measure {
    name: "geometric mean score",
    of: |scores| {
        // Sorting makes the same scores tie exactly, however a long product is rounded.
        let mut scores = scores.to_vec();
        scores.sort_unstable();
        scores.iter().copied().map(f64::from).product::<f64>().powf(1.0 / scores.len() as f64)
    },
};

pub(super) const RULE: Entry = Entry {
    name: "nash",
    options: &["floor"],
    build: |options| {
        let floor = options.score("floor").map(|floor| (LOWEST, floor));
        Box::new(ByScore { measure: GEOMETRIC_MEAN, floor })
    },
};
