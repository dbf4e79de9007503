//! Calling in the mediator when a meeting is deadlocked.

use tourmeet_core::{Body, Proposal, SeatId};

use super::Meeting;

impl<P: Proposal> Meeting<P> {
    /// The next remedy, if one is due. A compromise is checked like any other proposal.
    pub(super) fn remedy(&self) -> Option<Vec<Body<P>>> {
        let remedies = self.deadlock.due_remedies();
        let mediator = self.mediator.as_ref().filter(|_| !remedies.is_empty())?;
        let view = self.view_of(SeatId::MEDIATOR, self.turns);
        let (remedy, (advice, compromise)) =
            remedies.iter().find_map(|remedy| Some((*remedy, mediator.advise(*remedy, &view)?)))?;
        let valid = compromise.filter(|proposal| self.check_proposal(proposal).is_ok());
        let vote = valid.map(|proposal| self.open_vote(SeatId::MEDIATOR, 1, proposal));
        Some([Body::Deadlock { remedy, advice }].into_iter().chain(vote).collect())
    }
}
