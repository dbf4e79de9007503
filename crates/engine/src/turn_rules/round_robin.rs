use super::{BuiltInTurnRule, Next, TurnContext};

/// The next speaker is the first eligible one after the last, in seat order.
pub(super) struct RoundRobin;

impl BuiltInTurnRule for RoundRobin {
    fn next(&self, context: &TurnContext) -> Next {
        let following = context.eligible.iter().find(|seat| Some(**seat) > context.last);
        Next::Speaker(*following.unwrap_or(&context.eligible[0]))
    }
}
