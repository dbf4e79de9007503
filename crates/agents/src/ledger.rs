//! Where everyone stands, from the whole log. It does not depend on what fits in a context.

use tourmeet_core::{Body, Commitment, SeatId, Term, View, names};
use tourmeet_decision::Decision;
use tourmeet_subject::Offer;

use crate::rules::approval;

pub(crate) struct Ledger<'a> {
    /// The latest proposal that each person has made or voted for, if they have.
    pub stands: Vec<(SeatId, &'a Offer)>,
    /// Each person's latest.
    commitments: Vec<(SeatId, &'a Commitment)>,
    people: usize,
}

impl<'a> Ledger<'a> {
    pub(crate) fn of(view: &'a View<Offer>) -> Self {
        let people = view.members.len();
        let (mut stands, mut commitments, mut on_vote) =
            (vec![None; people], vec![None; people], None);
        for event in view.events() {
            match &event.body {
                Body::VoteOpened { tabled, .. } => {
                    on_vote = Some(&tabled.proposal);
                    stands
                        .get_mut(tabled.proposer.index())
                        .into_iter()
                        .for_each(|stand| *stand = on_vote);
                }
                Body::Acted { seat, action, speech, .. } => {
                    if action.ballot().is_some_and(|ballot| approval(ballot) > 0.0) {
                        stands[seat.index()] = on_vote;
                    }
                    commitments[seat.index()] =
                        speech.commitment.as_ref().or(commitments[seat.index()]);
                }
                _ => {}
            }
        }
        Self { stands: by_seat(stands), commitments: by_seat(commitments), people }
    }

    /// The options that people stand by for one issue, and who does, with the most backed first.
    pub(crate) fn camps(&self, issue: u16) -> Vec<(Term, Vec<SeatId>)> {
        let mut camps: Vec<(Term, Vec<SeatId>)> = Vec::new();
        for (seat, offer) in &self.stands {
            let term = Term { issue, option: offer.outcome().choices[usize::from(issue)] };
            match camps.iter_mut().find(|(known, _)| *known == term) {
                Some((_, backers)) => backers.push(*seat),
                None => camps.push((term, vec![*seat])),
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
        let promise = |(seat, Commitment { given, accepts }): &(SeatId, &Commitment)| {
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

fn by_seat<T>(entries: Vec<Option<T>>) -> Vec<(SeatId, T)> {
    SeatId::all(entries.len())
        .zip(entries)
        .filter_map(|(seat, entry)| Some((seat, entry?)))
        .collect()
}
