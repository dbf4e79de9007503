//! How each event changes a meeting. Nothing else changes its state.

use std::sync::Arc;

use tourmeet_core::{Action, Ballot, Body, Event, Phase, Proposal, SeatId, TaskKind};

use super::Meeting;
use crate::deadlock::DeadlockDetector;
use crate::protocol::Anonymity;
use crate::turn::{Awaits, OpenTurn, Refusals};
use crate::vote::{Adopted, Vote};

impl<P: Proposal> Meeting<P> {
    /// Folds in an event that this meeting did not just return: a stored one, or a seat's note.
    pub fn apply(&mut self, event: &Event<P>) {
        let turn = event.turn;
        self.question = None;
        match &event.body {
            Body::Invited { chosen, .. } => {
                self.invited = Some(*chosen);
                self.refusals_between_turns = Refusals::default();
            }
            Body::TurnStarted { seat, phase, extra } => {
                self.start_turn(turn, OpenTurn::new(*seat, *phase, *extra));
            }
            Body::Acted { action, speech, .. } => {
                if let Some(open) = self.open.get_mut(&turn) {
                    open.take_step(action, speech);
                }
                // A proposer's turn ends when the proposal arrives.
                if action.kind().ends_turn() && *action != Action::Propose {
                    self.finish_turn(turn, Some(action));
                }
                if speech.is_remark {
                    self.progress.idle = 0;
                }
            }
            Body::Searched { .. }
            | Body::Answered { .. }
            | Body::Failed { task: TaskKind::Answer, .. } => {
                if let Some(open) = self.open.get_mut(&turn) {
                    open.await_next(Awaits::Action);
                }
            }
            Body::Refused { seat, attempt, fault, proposal, .. } => {
                self.refused = proposal.clone().map(|plan| (*seat, Arc::new(plan)));
                let open = self.open.get_mut(&turn).map(|open| &mut open.refusals);
                *open.unwrap_or(&mut self.refusals_between_turns) =
                    Refusals { count: *attempt, last: Some(fault.clone()) };
            }
            Body::Rated { seat, .. } => self.finish_rating(*seat),
            Body::Failed { seat, task: TaskKind::Rating, .. } => {
                self.failed_ratings += 1;
                return self.finish_rating(*seat);
            }
            Body::Failed { task: TaskKind::Arbitration, .. } => self.arbitrated = Some(false),
            Body::Failed { .. } => self.finish_turn(turn, None),
            Body::VoteOpened { tabled, voters, .. } => {
                self.finish_turn(turn, Some(&Action::Propose));
                self.proposals = tabled.number;
                self.progress.satisfied.clear();
                if let Some(position) = self.positions.get_mut(tabled.proposer.index()) {
                    position.get_or_insert_with(|| [tabled.clone(), tabled.clone()])[1] =
                        tabled.clone();
                }
                self.opening.remove_up_to(tabled.proposer);
                let protocol = &self.rules.protocol;
                let in_private_first = protocol.private_ballots_first && protocol.has_discussion();
                self.vote = Some(Vote::new(tabled.clone(), voters.clone(), in_private_first));
            }
            Body::Sealed { seat, proposal, .. } => {
                self.finish_turn(turn, Some(&Action::Propose));
                self.opening.plans.push_back((*seat, proposal.clone()));
            }
            Body::Recommended { proposal, fault } => {
                self.opening.awaits_recommendation = false;
                if let (Some(proposal), None) = (proposal, fault) {
                    self.opening.plans.push_front((SeatId::RECOMMENDER, proposal.clone()));
                }
            }
            Body::PrivateBallot { seat, .. } => {
                self.refusals_between_turns = Refusals::default();
                if let Some(vote) = &mut self.vote {
                    vote.to_ask_in_private.retain(|voter| voter != seat);
                }
            }
            Body::Questioned { seat, asked, answer, .. } => {
                self.refusals_between_turns = Refusals::default();
                self.failed_ratings += u32::from(answer.is_none());
                self.questions.retain(|(of, pending)| (of, pending) != (seat, &**asked));
            }
            Body::VoteClosed { adopted, ballots, .. } => self.close_vote(*adopted, ballots),
            Body::Deadlock { remedy, .. } => self.deadlock.try_remedy(*remedy),
            Body::ChangeOffered { .. } => self.agreed = self.agreement(),
            Body::LimitReached { reason } => self.limit = Some(*reason),
            Body::Arbitrated { number, .. } => self.take_pick(*number),
            Body::Ended { reason } => {
                self.ended = Some(*reason);
                self.refusals_between_turns = Refusals::default();
                // A meeting that is stopped may be in the middle of a turn or a vote.
                self.open.clear();
                self.vote = None;
            }
            Body::Overridden { .. }
            | Body::Advised { .. }
            | Body::Called { .. }
            | Body::Noted { .. }
            | Body::Forked { .. }
            | Body::Halted { .. } => {}
            _ => {}
        }
        self.add_to_history(event);
    }

    fn add_to_history(&mut self, event: &Event<P>) {
        if event.body.is_bookkeeping() {
            return;
        }
        let mut readable = Vec::new();
        self.order.push(event.clone(), &mut readable);
        if matches!(event.body, Body::VoteClosed { .. })
            && self.rules.protocol.anonymous != Anonymity::None
        {
            readable = self.without_voters_names(readable);
        }
        // Parallel voters share the history while it stands still, so it is never copied.
        if !readable.is_empty() {
            Arc::make_mut(&mut self.history).extend(readable);
        }
    }

    fn start_turn(&mut self, number: u32, mut turn: OpenTurn) {
        self.turns = number;
        self.invited = None;
        match &mut self.vote {
            Some(vote) => {
                vote.waiting.retain(|seat| *seat != turn.seat);
                vote.last = turn.seat;
            }
            None if self.opening.writers.front() == Some(&turn.seat) => {
                self.opening.writers.pop_front();
                turn.is_sealed = true;
                turn.await_next(Awaits::Proposal);
            }
            None => {
                // A sealed plan that was the same as the current one is never voted on.
                self.opening.plans.clear();
                self.progress.start_turn(turn.seat, number);
            }
        }
        self.open.insert(number, turn);
    }

    /// `action` is what ended the turn, or none if the turn failed.
    fn finish_turn(&mut self, number: u32, action: Option<&Action>) {
        let Some(turn) = self.open.remove(&number).filter(|turn| !turn.is_sealed) else { return };
        if let (Phase::Voting, Some(vote)) = (turn.phase, &mut self.vote) {
            let ballot = action.and_then(Action::ballot).unwrap_or(Ballot::Abstain);
            vote.cast.insert(number, (turn.seat, ballot));
            return;
        }
        self.progress.finish_turn(turn.seat);
        match action {
            Some(Action::Pass) if turn.extra => {}
            Some(Action::Pass) | None => self.progress.record_idle_turn(),
            Some(Action::Satisfied) => {
                self.progress.satisfied.insert(turn.seat);
                self.progress.idle = 0;
            }
            Some(_) => {
                self.progress.satisfied.clear();
                self.progress.idle = 0;
            }
        }
    }

    fn close_vote(&mut self, adopted: bool, ballots: &[(SeatId, Ballot)]) {
        let abstained = |(_, ballot): &&(SeatId, Ballot)| *ballot == Ballot::Abstain;
        self.progress.idle = ballots.iter().rev().take_while(abstained).count();
        let Some(Vote { tabled, .. }) = self.vote.take() else { return };
        for (seat, _) in ballots.iter().filter(|(_, ballot)| *ballot == Ballot::Accept) {
            if let Some(Some([_, latest])) = self.positions.get_mut(seat.index()) {
                *latest = tabled.clone();
            }
        }
        let protocol = &self.rules.protocol;
        if adopted {
            self.current = Some(Adopted { tabled, ballots: ballots.to_vec() });
            self.deadlock = DeadlockDetector::default();
        } else if protocol.deadlock_detection && protocol.has_discussion() && self.agreed.is_none()
        {
            self.deadlock.reject(tabled, protocol.deadlock_window, &self.constraints);
        }
    }
}
