use super::Entry;
use super::by_score::ByScore;
use super::least_misery::LOWEST;
use super::most_pleasure::MEAN;

/// The least score that the rubric calls tolerable.
const USUAL_FLOOR: f64 = 5.0;

pub(super) const RULE: Entry = Entry {
    name: "average_without_misery",
    options: &["floor"],
    build: |options| {
        let floor = options.score("floor").unwrap_or(USUAL_FLOOR);
        Box::new(ByScore { measure: MEAN, floor: Some((LOWEST, floor)) })
    },
};
