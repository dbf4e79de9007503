//! The last round of a meeting that has agreed, in which the mediator offers changes (Raiffa's
//! post-settlement settlement). Whatever the voting rule, a change needs everyone's consent.

use std::time::Duration;

use tourmeet_core::{ActionKind, Body, Proposal, SeatId};

use super::Meeting;
use crate::count::{Count, Verdict};

impl<P: Proposal> Meeting<P> {
    /// The mediator's next change, if one is due. It is checked like any other proposal.
    pub(super) fn offer_a_change(&self, elapsed: Duration) -> Option<Vec<Body<P>>> {
        // These votes begin no round, so only the limits on turns and on time apply to them.
        let is_due = self.rules.protocol.improve_agreement
            && self.agreement().is_some()
            && self.limit_reached(0, elapsed).is_none();
        let mediator = self.mediator.as_ref().filter(|_| is_due)?;
        let (message, proposal) = mediator.improve(&self.view_of(SeatId::MEDIATOR, self.turns))?;
        self.check_proposal(&proposal).ok()?;
        let vote = self.open_vote_among(self.seats().collect(), SeatId::MEDIATOR, 1, proposal);
        Some(vec![Body::ChangeOffered { message }, vote])
    }

    /// The actions that cast a ballot now.
    pub(super) fn ballot_actions(&self) -> &'static [ActionKind] {
        match self.agreed {
            Some(_) => &[ActionKind::Accept, ActionKind::Reject],
            None => self.rules.voting.ballot(),
        }
    }
}

/// A seat that failed to vote has not consented, so the agreement then stands as it was.
pub(super) fn verdict(count: &Count) -> Verdict {
    let tally = format!(
        "{} of {} in favour, and a change to the agreement needs all",
        count.accepts(),
        count.people
    );
    Verdict { adopted: count.accepts() == count.people, tally }
}
