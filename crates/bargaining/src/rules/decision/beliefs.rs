//! What people seem to want, from their offers, ballots and stated wishes alone.

use tourmeet_core::{Action, Body, Commitment, Event, SeatId, Speech, Term, View, Wish};
use tourmeet_decision::Outcome;
use tourmeet_subject::Offer;
use tourmeet_utility::Space;

use crate::approval::approval;

/// The loss at which each strength of feeling begins, in units of an average issue's weight.
const STRENGTHS: [f64; 6] = [0.0, 0.15, 0.45, 0.8, 1.25, 1.9];
/// The loss that is assumed for an option that someone has not spoken of. It is optimistic, so that
/// such options get tried.
const UNKNOWN: f64 = 0.45;

/// The strength with which a loss of utility is put into words.
pub(super) fn strength(loss: f64, issues: usize) -> u8 {
    STRENGTHS[1..5].partition_point(|begins| *begins <= loss * issues as f64) as u8
}

/// An estimate of one person's preferences.
#[derive(Clone)]
pub(crate) struct Belief {
    pub seat: SeatId,
    pub influence: f64,
    /// For each cell of the space, how much utility they lose by it, compared with their favourite
    /// option.
    losses: Vec<f64>,
    /// For each cell, whether they stated that loss themselves. A stated loss is never replaced by
    /// a guess.
    stated: Vec<bool>,
    pub vetoed: Vec<bool>,
    /// The latest whole outcome that they have promised to accept.
    pub promised: Option<Outcome>,
    has_offered: bool,
}

/// One viewer's estimates of all the others.
#[derive(Clone)]
struct Beliefs {
    of_others: Vec<Belief>,
    /// The latest proposal.
    on_vote: Outcome,
    /// The words that announced the latest proposal. They refer to it, so they are read only once
    /// its vote opens.
    announcement: Speech,
}

impl Beliefs {
    fn add(&mut self, event: &Event<Offer>, space: &Space) {
        let (seat, is_offer, ballot, speech) = if let Body::VoteOpened { tabled, .. } = &event.body
        {
            let Some(outcome) = tabled.proposal.as_outcome() else { return };
            self.on_vote.clone_from(outcome);
            (tabled.proposer, true, None, &self.announcement)
        } else if let Body::Acted { seat, action, speech, .. } = &event.body {
            if *action == Action::Propose {
                return self.announcement.clone_from(speech);
            }
            (*seat, false, action.ballot(), speech)
        } else if let Body::Answered { seat, speech, .. } = &event.body {
            (*seat, false, None, speech)
        } else {
            return;
        };
        let Some(belief) = self.of_others.iter_mut().find(|belief| belief.seat == seat) else {
            return;
        };
        let on_vote = &self.on_vote;
        let opens = is_offer && !std::mem::replace(&mut belief.has_offered, true);
        let approval = ballot.map_or(0.0, approval);
        // A first offer is taken to be the person's favourite.
        if opens {
            belief.guess(on_vote, space, |_| 0.0);
        } else if is_offer {
            belief.guess(on_vote, space, |loss| loss * 0.7);
        } else if approval > 0.0 {
            belief.guess(on_vote, space, |loss| loss * 0.85);
        } else if approval < 0.0 {
            belief.guess(on_vote, space, |loss| (loss * 1.2).min(1.5));
        }
        belief.hear(speech, on_vote, space);
    }
}

impl Belief {
    /// The viewer's estimate of each of the others, in seat order.
    pub(crate) fn all(view: &View<Offer>, space: &Space) -> Vec<Self> {
        let blank = |seat: SeatId| Self {
            seat,
            influence: view.members[seat.index()].influence,
            losses: vec![UNKNOWN; space.cells()],
            stated: vec![false; space.cells()],
            vetoed: vec![false; space.cells()],
            promised: None,
            has_offered: false,
        };
        let start = || Beliefs {
            of_others: view.others().map(blank).collect(),
            on_vote: Outcome::default(),
            announcement: Speech::default(),
        };
        view.fold(start, |beliefs, event| beliefs.add(event, space)).of_others.clone()
    }

    pub(crate) fn loss(&self, term: Term, space: &Space) -> f64 {
        self.losses[space.cell(term)] / space.issues() as f64
    }

    /// Revises the loss of each option in an outcome, unless the person has stated it.
    fn guess(&mut self, outcome: &Outcome, space: &Space, revise: impl Fn(f64) -> f64) {
        for cell in outcome.terms().map(|term| space.cell(term)).filter(|cell| !self.stated[*cell])
        {
            self.losses[cell] = revise(self.losses[cell]);
        }
    }

    /// Takes in the wishes and the commitment of a speech about `outcome`.
    fn hear(&mut self, speech: &Speech, outcome: &Outcome, space: &Space) {
        let band = |strength: u8| {
            let at = usize::from(strength.min(4));
            (STRENGTHS[at], STRENGTHS[at + 1])
        };
        for wish in &speech.wishes {
            let (term, loss) = match *wish {
                Wish::Favours(term) => (term, 0.0),
                Wish::Minds(term, strength) => (term, band(strength).0.midpoint(band(strength).1)),
                Wish::MindsNoMoreThan(strength) => {
                    self.guess(outcome, space, |loss| loss.min(band(strength).1 / 2.0));
                    continue;
                }
                Wish::RulesOut(term) => {
                    self.vetoed[space.cell(term)] = true;
                    continue;
                }
                // These are wishes about a tour.
                Wish::Include(_)
                | Wish::Drop(_)
                | Wish::Never(_)
                | Wish::Cheaper
                | Wish::Gentler => continue,
                _ => continue,
            };
            self.losses[space.cell(term)] = loss;
            self.stated[space.cell(term)] = true;
        }
        if let Some(Commitment { given, accepts }) = &speech.commitment {
            let mut promised = Outcome { choices: vec![0; space.issues()] };
            given.iter().chain(accepts).for_each(|term| promised.set(*term));
            self.promised =
                Some(promised).filter(|_| given.len() + accepts.len() == space.issues());
        }
    }
}
