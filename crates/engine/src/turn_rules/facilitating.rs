use tourmeet_core::{Member, Phase, SeatId};

use super::{BuiltInTurnRule, Next, TurnContext, facilitator};

/// The facilitator opens, speaks after each attendee and chooses the next. In a vote the
/// facilitator only chooses, and votes last.
pub(super) struct Facilitating;

impl BuiltInTurnRule for Facilitating {
    fn next(&self, context: &TurnContext) -> Next {
        let chair = facilitator(context.members).unwrap_or(SeatId(1));
        let attendees: Vec<_> = context.eligible.iter().copied().filter(|s| *s != chair).collect();
        match (context.phase, context.last) {
            (Phase::Conversation, None) => Next::Speaker(chair),
            (Phase::Conversation, Some(last)) if last != chair => Next::Extra(chair),
            _ if attendees.is_empty() => Next::Speaker(chair),
            _ => Next::choice(chair, attendees),
        }
    }

    fn objection(&self, _: Phase, members: &[Member]) -> Option<&'static str> {
        let why = "needs a facilitator; give one participant the role `facilitator`";
        facilitator(members).is_none().then_some(why)
    }

    fn chair(&self, members: &[Member]) -> Option<SeatId> {
        facilitator(members)
    }
}
