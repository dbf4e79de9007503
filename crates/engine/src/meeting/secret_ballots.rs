//! Ballots that the other seats do not hear: private ones before a vote, and anonymous ones.

use tourmeet_core::{Ballot, Body, Event, Phase, Proposal, Request, SeatId, Task, digest, names};

use super::Meeting;

impl<P: Proposal> Meeting<P> {
    /// Like an invitation, a private ballot belongs to the turn that follows it.
    pub(super) fn private_ballot_request(&self) -> Option<Request> {
        let seat = *self.vote.as_ref()?.to_ask_in_private.first()?;
        let task = Task::Act { legal: self.ballot_actions().into() };
        let request = self.request_between_turns(seat, Phase::Voting, task);
        Some(Request { turn: self.turns + 1, is_private: true, ..request })
    }

    pub(super) fn private_ballot(&self, seat: SeatId, ballot: Ballot, message: String) -> Body<P> {
        Body::PrivateBallot { seat, number: self.proposals, ballot, message }
    }

    /// The events of a vote that has just closed, as the seats are to know them. Each ballot is
    /// repeated without its voter's name, in an order that follows from its words alone.
    pub(super) fn without_voters_names(&self, mut events: Vec<Event<P>>) -> Vec<Event<P>> {
        let Some(mut closing) = events.pop() else { return events };
        if let Body::VoteClosed { ballots, .. } = &mut closing.body {
            ballots.iter_mut().for_each(|(seat, _)| *seat = SeatId::ANONYMOUS);
            ballots.sort_by_key(|(_, ballot)| (ballot.name(), ballot.score()));
        }
        // A failure would show who abstained.
        events.retain(|event| !matches!(event.body, Body::Failed { .. }));
        let unsigned = |event: &Event<P>| {
            let Body::Acted { seat, phase, action, speech, .. } = &event.body else { return None };
            let own_names = names::forms_of(&self.rules.members.get(seat.index())?.name);
            let hidden: Vec<_> = own_names.map(|name| (name.into(), "[name]".into())).collect();
            let mut speech = speech.clone();
            speech.message = names::replace_words(&speech.message, &hidden);
            let order = digest(&format!("{action:?}{}", speech.message));
            let body = Body::Acted {
                seat: SeatId::ANONYMOUS,
                phase: *phase,
                action: action.clone(),
                speech,
                private: false,
            };
            Some((order, Event { turn: closing.turn, body }))
        };
        let mut ballots: Vec<_> = events.iter().filter_map(unsigned).collect();
        ballots.sort_by(|a, b| a.0.cmp(&b.0));
        events.extend(ballots.into_iter().map(|(_, event)| event));
        events.push(closing);
        events
    }
}
