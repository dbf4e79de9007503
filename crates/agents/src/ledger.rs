//! Where everyone stands, from the whole log. It does not depend on what fits in a context.

use std::collections::BTreeMap;
use std::sync::Arc;

use tourmeet_core::{Body, Commitment, Event, SeatId, Tabled, Term, View, names};
use tourmeet_decision::Decision;
use tourmeet_subject::Offer;

use crate::rules::approval;

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// The latest proposal that each person has made or voted for, if they have.
    stands: BTreeMap<SeatId, Arc<Tabled<Offer>>>,
    /// Each person's latest.
    commitments: BTreeMap<SeatId, Commitment>,
    on_vote: Option<Arc<Tabled<Offer>>>,
    people: usize,
}

impl Ledger {
    pub(crate) fn of(view: &View<Offer>) -> Arc<Self> {
        view.fold(|| Self { people: view.members.len(), ..Self::default() }, Self::add)
    }

    fn add(&mut self, event: &Event<Offer>) {
        if let Body::VoteOpened { tabled, .. } = &event.body {
            self.on_vote = Some(tabled.clone());
            if tabled.proposer != SeatId::MEDIATOR {
                self.stands.insert(tabled.proposer, tabled.clone());
            }
        } else if let Body::Acted { seat, action, speech, .. } = &event.body {
            if action.ballot().is_some_and(|ballot| approval(ballot) > 0.0)
                && let Some(tabled) = &self.on_vote
            {
                self.stands.insert(*seat, tabled.clone());
            }
            if let Some(commitment) = &speech.commitment {
                self.commitments.insert(*seat, commitment.clone());
            }
        }
    }

    /// Each person who stands by a proposal, with that proposal, in seat order.
    pub(crate) fn stands(&self) -> impl Iterator<Item = (SeatId, &Offer)> {
        self.stands.iter().map(|(seat, tabled)| (*seat, &tabled.proposal))
    }

    /// The options that people stand by for one issue, and who does, with the most backed first.
    pub(crate) fn camps(&self, issue: u16) -> Vec<(Term, Vec<SeatId>)> {
        let mut camps: Vec<(Term, Vec<SeatId>)> = Vec::new();
        for (seat, offer) in self.stands() {
            let term = Term { issue, option: offer.outcome().choices[usize::from(issue)] };
            match camps.iter_mut().find(|(known, _)| *known == term) {
                Some((_, backers)) => backers.push(seat),
                None => camps.push((term, vec![seat])),
            }
        }
        camps.sort_by_key(|(_, backers)| std::cmp::Reverse(backers.len()));
        camps
    }

    /// As "island (Ana and Ben) or lakeside (Cy)".
    pub(crate) fn dispute(&self, issue: u16, decision: &Decision, view: &View<Offer>) -> String {
        let camp = |(term, backers): (Term, Vec<SeatId>)| {
            format!(
                "{} ({})",
                decision.option(term).name,
                names::list(backers.iter().map(|seat| view.name(*seat)))
            )
        };
        self.camps(issue).into_iter().map(camp).collect::<Vec<_>>().join(" or ")
    }

    /// A line for each settled term, open point and commitment.
    pub(crate) fn lines(&self, decision: &Decision, view: &View<Offer>) -> Vec<String> {
        let issue = |(issue, of): (u16, &tourmeet_decision::Issue)| match &self.camps(issue)[..] {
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
