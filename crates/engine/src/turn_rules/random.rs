use super::{Floor, Next, TurnRule};

/// A seeded draw.
pub(super) struct Random;

impl TurnRule for Random {
    fn next(&self, floor: &Floor) -> Next {
        Next::Speaker(floor.eligible[floor.record.seed().dice().below(floor.eligible.len())])
    }
}
