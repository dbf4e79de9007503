use tourmeet_core::SeatId;

use super::{Floor, Next, TurnRule};

/// Whoever has moved least from their opening proposal; of equals, whoever has waited longest.
pub(super) struct LeastConceded;

impl TurnRule for LeastConceded {
    fn next(&self, floor: &Floor) -> Next {
        let standing = |seat: &SeatId| (floor.record.moved(*seat), floor.record.last_turn(*seat));
        let least =
            floor.eligible.iter().reduce(|a, b| if standing(b) < standing(a) { b } else { a });
        Next::Speaker(*least.unwrap_or(&floor.eligible[0]))
    }
}
