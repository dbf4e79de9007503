use super::{Floor, Next, TurnRule};

/// Seat 1 opens; then whoever spoke last chooses.
pub(super) struct Inviting;

impl TurnRule for Inviting {
    fn next(&self, floor: &Floor) -> Next {
        let Some(last) = floor.last else { return Next::Speaker(floor.eligible[0]) };
        // A proposer who also scores is eligible, but does not invite themself.
        let others: Vec<_> = floor.eligible.iter().copied().filter(|seat| *seat != last).collect();
        if others.is_empty() { Next::Speaker(last) } else { Next::choice(last, others) }
    }
}
