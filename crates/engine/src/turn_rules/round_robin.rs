use super::{Floor, Next, TurnRule};

/// Seat order, round the table from the last speaker.
pub(super) struct RoundRobin;

impl TurnRule for RoundRobin {
    fn next(&self, floor: &Floor) -> Next {
        let following = floor.eligible.iter().find(|seat| Some(**seat) > floor.last);
        Next::Speaker(*following.unwrap_or(&floor.eligible[0]))
    }
}
