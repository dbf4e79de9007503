use super::{BuiltInTurnRule, Next, TurnContext};

/// Seat 1 opens, and then whoever spoke last chooses the next speaker.
pub(super) struct Inviting;

impl BuiltInTurnRule for Inviting {
    fn next(&self, context: &TurnContext) -> Next {
        let Some(last) = context.last else { return Next::Speaker(context.eligible[0]) };
        // A proposer who also scores is eligible, but does not invite themself.
        let others: Vec<_> =
            context.eligible.iter().copied().filter(|seat| *seat != last).collect();
        if others.is_empty() { Next::Speaker(last) } else { Next::choice(last, others) }
    }
}
