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
/// The variance of such a loss.
const DOUBT_OF_UNKNOWN: f64 = 0.15;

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
    /// The variance of each of those estimates.
    doubts: Vec<f64>,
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
    /// The latest proposal that was adopted.
    adopted: Outcome,
    /// Whether the votes are now on changes to an agreement.
    is_improving: bool,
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
            self.is_improving |= matches!(event.body, Body::ChangeOffered { .. });
            if let Body::VoteClosed { adopted: true, .. } = event.body {
                self.adopted.clone_from(&self.on_vote);
            }
            return;
        };
        let Some(belief) = self.of_others.iter_mut().find(|belief| belief.seat == seat) else {
            return;
        };
        let on_vote = &self.on_vote;
        let opens = is_offer && !std::mem::replace(&mut belief.has_offered, true);
        let approval = ballot.map_or(0.0, approval);
        if self.is_improving {
            belief.hear(speech, on_vote, space);
            return belief.learn_which_is_better(on_vote, &self.adopted, approval, space);
        }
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
            doubts: vec![DOUBT_OF_UNKNOWN; space.cells()],
            stated: vec![false; space.cells()],
            vetoed: vec![false; space.cells()],
            promised: None,
            has_offered: false,
        };
        let start = || Beliefs {
            of_others: view.others().map(blank).collect(),
            on_vote: Outcome::default(),
            announcement: Speech::default(),
            adopted: Outcome::default(),
            is_improving: false,
        };
        view.fold(start, |beliefs, event| beliefs.add(event, space)).of_others.clone()
    }

    pub(crate) fn loss(&self, term: Term, space: &Space) -> f64 {
        self.losses[space.cell(term)] / space.issues() as f64
    }

    /// The variance of [`Self::loss`].
    pub(crate) fn doubt(&self, term: Term, space: &Space) -> f64 {
        self.doubts[space.cell(term)] / (space.issues() as f64).powi(2)
    }

    /// Takes in that they prefer `new` to `old` if `sign` is positive, and `old` to `new` if it is
    /// negative. The estimates that are most in doubt move furthest (assumed density filtering).
    fn learn_which_is_better(&mut self, new: &Outcome, old: &Outcome, sign: f64, space: &Space) {
        let changes = new.terms().zip(old.terms()).filter(|(new, old)| new != old);
        // Each has a cell, and the sign with which its loss adds to the lead of the preferred outcome.
        let cells: Vec<(usize, f64)> = changes
            .flat_map(|(new, old)| [(space.cell(new), -sign), (space.cell(old), sign)])
            .collect();
        let variance: f64 = cells.iter().map(|(cell, _)| self.doubts[*cell]).sum();
        if variance < 1e-9 || sign == 0.0 {
            return;
        }
        let lead = cells.iter().map(|(cell, sign)| sign * self.losses[*cell]).sum::<f64>()
            / variance.sqrt();
        // This is close to the inverse Mills ratio, and gives the same result on every platform.
        let surprise = ((lead * lead + 2.55).sqrt() - lead) / (2.0 + lead.max(0.0).powi(2));
        for (cell, sign) in cells {
            let doubt = self.doubts[cell];
            self.losses[cell] += sign * doubt / variance.sqrt() * surprise;
            self.doubts[cell] *=
                1.0 - doubt / variance * (surprise * (surprise + lead)).clamp(0.0, 0.9);
        }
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
            let (term, (least, most)) = match *wish {
                Wish::Favours(term) => (term, (0.0, 0.0)),
                Wish::Minds(term, strength) => (term, band(strength)),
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
            let cell = space.cell(term);
            if !std::mem::replace(&mut self.stated[cell], true) {
                self.losses[cell] = least.midpoint(most);
                self.doubts[cell] = (most - least).powi(2) / 12.0;
            }
        }
        if let Some(Commitment { given, accepts }) = &speech.commitment {
            let mut promised = Outcome { choices: vec![0; space.issues()] };
            given.iter().chain(accepts).for_each(|term| promised.set(*term));
            self.promised =
                Some(promised).filter(|_| given.len() + accepts.len() == space.issues());
        }
    }
}
