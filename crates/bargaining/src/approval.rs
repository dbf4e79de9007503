//! Puts every kind of ballot on one scale.

use tourmeet_core::Ballot;

/// How much a ballot favours a proposal, from -1 to 1. It is positive for an acceptance or an
/// approving score.
pub fn approval(ballot: Ballot) -> f64 {
    match ballot {
        Ballot::Accept => 1.0,
        Ballot::Reject => -1.0,
        Ballot::Score(score) => {
            ((f64::from(score) + 0.5 - f64::from(Ballot::APPROVING)) / 3.5).max(-1.0)
        }
        Ballot::Abstain => 0.0,
    }
}
