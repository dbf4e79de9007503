use tourmeet_core::{Member, Phase};

use super::{Floor, Next, TurnRule};

/// Everyone votes at once, from the history at the vote's opening.
pub(super) struct Parallel;

impl TurnRule for Parallel {
    fn next(&self, _: &Floor) -> Next {
        Next::Everyone
    }

    fn objection(&self, phase: Phase, _: &[Member]) -> Option<&'static str> {
        (phase != Phase::Voting).then_some("is for voting only; set it as `vote_turn_rule`")
    }
}
