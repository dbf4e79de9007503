use tourmeet_core::SeatId;

use super::{BuiltInTurnRule, Next, TurnContext};

/// Whoever has moved least from their opening proposal is next. A tie goes to whoever has waited
/// longest.
pub(super) struct LeastConceded;

impl BuiltInTurnRule for LeastConceded {
    fn next(&self, context: &TurnContext) -> Next {
        let standing = |seat: &SeatId| (context.concession(*seat), context.last_turn(*seat));
        let least =
            context.eligible.iter().reduce(|a, b| if standing(b) < standing(a) { b } else { a });
        Next::Speaker(*least.unwrap_or(&context.eligible[0]))
    }
}
