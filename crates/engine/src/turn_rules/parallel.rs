use tourmeet_core::{Member, Phase};

use super::{BuiltInTurnRule, Next, TurnContext};

/// Everyone votes at once, and sees only what was said before the vote opened.
pub(super) struct Parallel;

impl BuiltInTurnRule for Parallel {
    fn next(&self, _: &TurnContext) -> Next {
        Next::Everyone
    }

    fn objection(&self, phase: Phase, _: &[Member]) -> Option<&'static str> {
        (phase != Phase::Voting).then_some("is for voting only; set it as `vote_turn_rule`")
    }
}
