//! What each seat is shown of a meeting.

use std::sync::Arc;

use tourmeet_core::{Folds, Proposal, Request, SeatId, Task, View, When};

use super::Meeting;

impl<P: Proposal> Meeting<P> {
    /// What the seat that `request` is put to may see.
    pub fn view(&self, request: &Request) -> View<P> {
        let is_from_before =
            matches!(&request.task, Task::Question { question } if question.when == When::Before);
        // In a baseline, a plan is scored by someone who knows of no other plan or score.
        let is_scoring_alone = self.vote.is_some() && !self.rules.protocol.has_discussion();
        if is_from_before || is_scoring_alone {
            self.view_without_history(request.seat, request.turn)
        } else {
            self.view_of(request.seat, request.turn)
        }
    }

    fn view_without_history(&self, seat: SeatId, turn: u32) -> View<P> {
        let members = self.rules.members.clone();
        let own_ballot = self.order.held_in(turn).cloned().collect();
        let mut view = View::new(seat, members, Arc::default(), own_ballot, Folds::default());
        view.on_vote = self.vote.as_ref().map(|vote| vote.tabled.clone());
        view.max_rounds = self.rules.protocol.max_rounds;
        view
    }

    pub(super) fn view_of(&self, seat: SeatId, turn: u32) -> View<P> {
        let members = self.rules.members.clone();
        let history = self.history.clone();
        let own_ballot = self.order.held_in(turn).cloned().collect();
        let mut view = View::new(seat, members, history, own_ballot, self.folds.clone());
        view.current = self.current.as_ref().map(|current| current.tabled.clone());
        view.on_vote = self.vote.as_ref().map(|vote| vote.tabled.clone());
        view.unsatisfied = self.seats().filter(|s| !self.progress.satisfied.contains(s)).collect();
        view.refused = self.refused.clone().filter(|(own, _)| *own == seat).map(|(_, plan)| plan);
        view.round = self.progress.rounds;
        view.is_improving = self.agreed.is_some();
        view.max_rounds = self.rules.protocol.max_rounds;
        view
    }
}
