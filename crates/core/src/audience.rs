//! Who at the table may know an event. This is the only place that decides it: prompts, the web
//! app's stream, downloads, the terminal and Python seats all ask here. An observer, who has no
//! seat, may know everything.

use crate::{Action, Body, Event, Note, Phase, SeatId};

/// Which seats may know an event.
#[derive(Debug, Clone, PartialEq)]
pub enum Audience<P> {
    /// Every seat may know all of it.
    Everyone,
    /// No other seat may know that it happened.
    Only(SeatId),
    /// One seat may know the whole event, and the others only a part.
    Partly {
        /// The seat that may know all of it.
        seat: SeatId,
        /// What the others are given in its place.
        aloud: Box<Body<P>>,
    },
}

impl<P> Audience<P> {
    /// What the other seats are given in place of an event that they may know only in part.
    pub fn into_part_for_others(self) -> Option<Body<P>> {
        match self {
            Self::Partly { aloud, .. } => Some(*aloud),
            Self::Everyone | Self::Only(_) => None,
        }
    }
}

impl<P> Body<P> {
    /// There is no wildcard here, so that whoever adds an event must choose its audience.
    #[doc(hidden)]
    pub fn audience(&self) -> Audience<P> {
        match self {
            Self::Acted { seat, action, private, .. } => match action {
                Action::Search { .. } => Audience::Only(*seat),
                Action::Reflect | Action::Accept | Action::Reject | Action::Score { .. }
                    if *private =>
                {
                    Audience::Only(*seat)
                }
                Action::Ask { .. }
                | Action::Reflect
                | Action::Propose
                | Action::Satisfied
                | Action::Pass
                | Action::Accept
                | Action::Reject
                | Action::Score { .. } => Audience::Everyone,
            },
            Self::Noted { seat, note } => match note {
                Note::Summarised { shared_at: Some(_), .. } => Audience::Everyone,
                Note::Summarised { shared_at: None, .. }
                | Note::Overflowed { .. }
                | Note::SummaryRefused
                | Note::Deferred { .. }
                | Note::LaidOut { .. } => Audience::Only(*seat),
            },
            // The model's own reply and the profile's reason are private. A correction is said to
            // the table, as the words that go with the proposal that follows.
            Self::Overridden { seat, original, .. } => match original.correction.as_str() {
                "" => Audience::Only(*seat),
                correction => Audience::Partly {
                    seat: *seat,
                    aloud: Box::new(Self::Acted {
                        seat: *seat,
                        phase: Phase::Conversation,
                        action: Action::Propose,
                        speech: correction.into(),
                        private: false,
                    }),
                },
            },
            // The reason quotes a reply that nobody heard.
            Self::Failed { seat, phase, task, reason: _ } => Audience::Partly {
                seat: *seat,
                aloud: Box::new(Self::Failed {
                    seat: *seat,
                    phase: *phase,
                    task: *task,
                    reason: String::new(),
                }),
            },
            Self::Searched { seat, .. }
            | Self::Refused { seat, .. }
            | Self::Rated { seat, .. }
            | Self::Sealed { seat, .. }
            | Self::PrivateBallot { seat, .. }
            | Self::Questioned { seat, .. } => Audience::Only(*seat),
            Self::Recommended { .. } => Audience::Only(SeatId::RECOMMENDER),
            Self::Called { call } => Audience::Only(call.seat),
            Self::Invited { .. }
            | Self::TurnStarted { .. }
            | Self::Answered { .. }
            | Self::Deadlock { .. }
            | Self::ChangeOffered { .. }
            | Self::Advised { .. }
            | Self::LimitReached { .. }
            | Self::Arbitrated { .. }
            | Self::VoteOpened { .. }
            | Self::VoteClosed { .. }
            | Self::Forked { .. }
            | Self::Halted { .. }
            | Self::Ended { .. } => Audience::Everyone,
        }
    }

    /// Whether `viewer` may know this event, in whole or in part.
    pub fn visible_to(&self, viewer: SeatId) -> bool {
        match self.audience() {
            Audience::Everyone | Audience::Partly { .. } => true,
            Audience::Only(seat) => seat == viewer,
        }
    }
}

impl<P> Event<P> {
    /// This event as someone who plays `seats` may know it; none if they may know nothing of it.
    #[doc(hidden)]
    pub fn as_known_to(self, seats: &[SeatId]) -> Option<Self> {
        match self.body.audience() {
            Audience::Everyone => Some(self),
            Audience::Only(seat) => seats.contains(&seat).then_some(self),
            Audience::Partly { seat, .. } if seats.contains(&seat) => Some(self),
            Audience::Partly { aloud, .. } => Some(Self { turn: self.turn, body: *aloud }),
        }
    }
}
