//! Whom a rule-based seat invites to speak next.

use tourmeet_core::{Body, Phase, Reply, Request, SeatId, View};
use tourmeet_subject::Offer;

/// Invites whoever has been quiet longest, and prefers those who are not yet satisfied.
pub(super) fn invite(eligible: &[SeatId], request: &Request, view: &View<Offer>) -> Reply<Offer> {
    let last_turn = |seat: SeatId| {
        let is_their_turn = |body: &Body<Offer>| matches!(body, Body::TurnStarted { seat: speaker, phase, .. } if *speaker == seat && *phase == request.phase);
        view.events().rev().find(|event| is_their_turn(&event.body)).map(|event| event.turn)
    };
    let pending = |seat: &SeatId| view.unsatisfied.contains(seat);
    let chosen = eligible
        .iter()
        .copied()
        .min_by_key(|seat| (!pending(seat), last_turn(*seat)))
        .unwrap_or(request.seat);
    let why = if request.phase == Phase::Voting {
        "how do you vote?"
    } else if pending(&chosen) && view.current.is_some() {
        "you have yet to agree to the plan."
    } else {
        "nobody has waited longer than you."
    };
    Reply::Invite(chosen, format!("{}, {why}", view.name(chosen)))
}
