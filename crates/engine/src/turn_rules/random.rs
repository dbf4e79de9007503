use super::{BuiltInTurnRule, Next, TurnContext};

/// The next speaker is drawn by lot, from the meeting's seed.
pub(super) struct Random;

impl BuiltInTurnRule for Random {
    fn next(&self, context: &TurnContext) -> Next {
        Next::Speaker(context.eligible[context.past.seed().dice().below(context.eligible.len())])
    }
}
