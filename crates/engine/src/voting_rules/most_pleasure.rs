use super::Entry;
use super::by_score::{ByScore, Measure};

/// Two plans are compared among the same people, so the mean ranks them as the sum would.
pub(super) const MEAN: Measure = Measure {
    name: "mean score",
    of: |scores| scores.iter().copied().map(f64::from).sum::<f64>() / scores.len() as f64,
};

pub(super) const RULE: Entry = Entry {
    name: "most_pleasure",
    options: &["floor"],
    build: |options| {
        Box::new(ByScore {
            measure: MEAN,
            floor: options.score("floor").map(|floor| (MEAN, floor)),
        })
    },
};
