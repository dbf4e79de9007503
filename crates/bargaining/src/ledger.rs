//! What each person backs and has promised. It is read from the whole log, so it stays right when a
//! model's context has lost the earlier turns.

use std::collections::BTreeMap;
use std::sync::Arc;

use tourmeet_core::{Body, Commitment, Event, SeatId, Tabled, Term, View, names};
use tourmeet_decision::Decision;
use tourmeet_subject::Offer;

use crate::approval::approval;

/// What each person backs and has promised, as one seat knows it.
#[derive(Clone, Default)]
pub struct Ledger {
    /// The latest proposal that each person has made or voted for, if they have.
    backed: BTreeMap<SeatId, Arc<Tabled<Offer>>>,
    /// Each person's latest commitment.
    commitments: BTreeMap<SeatId, Commitment>,
    on_vote: Option<Arc<Tabled<Offer>>>,
    people: usize,
}

impl Ledger {
    /// The ledger as it stands in `view`.
    pub fn of(view: &View<Offer>) -> Arc<Self> {
        view.fold(|| Self { people: view.members.len(), ..Self::default() }, Self::add)
    }

    fn add(&mut self, event: &Event<Offer>) {
        if let Body::VoteOpened { tabled, .. } = &event.body {
            self.on_vote = Some(tabled.clone());
            if tabled.proposer.is_participant() {
                self.backed.insert(tabled.proposer, tabled.clone());
            }
        } else if let Body::Acted { seat, action, speech, .. } = &event.body
            && seat.is_participant()
        {
            if action.ballot().is_some_and(|ballot| approval(ballot) > 0.0)
                && let Some(tabled) = &self.on_vote
            {
                self.backed.insert(*seat, tabled.clone());
            }
            if let Some(commitment) = &speech.commitment {
                self.commitments.insert(*seat, commitment.clone());
            }
        }
    }

    /// Each person who backs a proposal, with that proposal, in seat order.
    pub(crate) fn backed(&self) -> impl Iterator<Item = (SeatId, &Offer)> {
        self.backed.iter().map(|(seat, tabled)| (*seat, &tabled.proposal))
    }

    /// The options of one issue that people back, each with its backers. The most backed comes
    /// first.
    pub(crate) fn backers_by_option(&self, issue: u16) -> Vec<(Term, Vec<SeatId>)> {
        let mut backers_by_option: Vec<(Term, Vec<SeatId>)> = Vec::new();
        for (seat, offer) in self.backed() {
            let Some(outcome) = offer.as_outcome() else { continue };
            let term = Term { issue, option: outcome.choices[usize::from(issue)] };
            match backers_by_option.iter_mut().find(|(known, _)| *known == term) {
                Some((_, backers)) => backers.push(seat),
                None => backers_by_option.push((term, vec![seat])),
            }
        }
        backers_by_option.sort_by_key(|(_, backers)| std::cmp::Reverse(backers.len()));
        backers_by_option
    }

    /// Who backs what for one issue, as in "island (Ana and Ben) or lakeside (Cy)".
    pub(crate) fn dispute(&self, issue: u16, decision: &Decision, view: &View<Offer>) -> String {
        let option_with_backers = |(term, backers): (Term, Vec<SeatId>)| {
            format!(
                "{} ({})",
                decision.option(term).name,
                names::list(backers.iter().map(|seat| view.name(*seat)))
            )
        };
        self.backers_by_option(issue)
            .into_iter()
            .map(option_with_backers)
            .collect::<Vec<_>>()
            .join(" or ")
    }

    /// A line for each settled term, open point and commitment.
    pub fn lines(&self, decision: &Decision, view: &View<Offer>) -> Vec<String> {
        let issue = |(issue, of): (u16, &tourmeet_decision::Issue)| match &self
            .backers_by_option(issue)[..]
        {
            [] => None,
            [(term, backers)] if backers.len() == self.people => {
                Some(format!("Settled: {}.", decision.label(*term)))
            }
            _ => Some(format!("Open: {}: {}.", of.name, self.dispute(issue, decision, view))),
        };
        let named =
            |terms: &[Term]| names::list(terms.iter().map(|term| &decision.option(*term).name));
        let promise = |(seat, Commitment { given, accepts }): (&SeatId, &Commitment)| {
            format!(
                "{} has promised: with {}, they accept {}.",
                view.name(*seat),
                named(given),
                named(accepts)
            )
        };
        (0..)
            .zip(&decision.issues)
            .filter_map(issue)
            .chain(self.commitments.iter().map(promise))
            .collect()
    }
}
