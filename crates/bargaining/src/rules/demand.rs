//! The least utility that a seat asks for at one moment. Until there is an agreement it never rises, so
//! a commitment is always kept.

use tourmeet_core::{Ballot, Body, View};
use tourmeet_subject::Offer;
use tourmeet_utility::{Strategy, Utility, reaches};

use super::decision::proposed::Proposed;

/// In one round of three people, each proposes once and the other two vote.
const BALLOTS_OF_A_SMALL_ROUND: u32 = 6;
/// The number of rounds over which a seat concedes, if the meeting has no limit on rounds.
const USUAL_ROUNDS: u32 = 20;

#[derive(Clone, Copy)]
pub(super) struct Demand {
    /// The least utility that the seat accepts now.
    pub least: f64,
    /// The utility of the seat's favourite.
    pub best: f64,
}

impl Demand {
    pub(super) fn of(utility: &Utility, best: Option<f64>, view: &View<Offer>) -> Self {
        let profile = utility.profile();
        let best = best.unwrap_or(profile.reservation);
        if let Some(agreed) = view.current.as_ref().filter(|_| view.is_improving) {
            let agreed = &agreed.proposal;
            return Self {
                least: if utility.vetoes(agreed) { 0.0 } else { utility.of(agreed) },
                best,
            };
        }
        let rounds = f64::from(rounds_waited(view));
        let last_round = view.max_rounds.unwrap_or(USUAL_ROUNDS).saturating_sub(1).max(1);
        let elapsed = view.max_rounds.map_or(rounds, |_| view.round.into());
        let time = (elapsed / f64::from(last_round)).min(1.0);
        let by_time = |exponent: f64| best - (best - profile.reservation) * time.powf(exponent);
        let by_steps = |steps: f64| best * (profile.threshold - profile.concession * steps);
        let least = match profile.strategy {
            Strategy::Boulware => by_time(4.0),
            Strategy::Linear => by_time(1.0),
            Strategy::Conceder => by_time(0.25),
            // Somebody must move first, or all would wait for each other.
            Strategy::TitForTat => best * profile.threshold - received(utility, view).1,
            Strategy::Integrative => {
                // A proposal that comes back shows that its proposer has nothing new to offer.
                let returns = Proposed::of(view).returns as f64;
                by_steps(rounds + received(utility, view).0 + returns)
            }
            Strategy::HumanLike => by_steps(rounds),
            _ => unreachable!(),
        };
        Self { least: least.max(profile.reservation), best }
    }

    pub(super) fn is_met_by(self, utility: f64) -> bool {
        reaches(utility, self.least)
    }

    /// Turns a utility into a score. A proposal that only just meets the demand gets the lowest
    /// approving score, and one as good as the favourite gets 10.
    pub(super) fn score(self, utility: f64) -> u8 {
        let lowest_approving = f64::from(Ballot::APPROVING);
        let score = if !self.is_met_by(utility) {
            (lowest_approving * (utility / self.least).powi(2)).clamp(2.0, lowest_approving - 1.0)
        } else if self.best - utility < 1e-9 {
            10.0
        } else {
            lowest_approving
                + (10.0 - lowest_approving) * (utility - self.least) / (self.best - self.least)
        };
        score.round().clamp(1.0, 10.0) as u8
    }
}

/// A seat concedes once in each round, which is when it gets to propose. But ten people cast 90 ballots in
/// one round, so it also concedes whenever as many have been cast as three people cast in theirs.
fn rounds_waited(view: &View<Offer>) -> u32 {
    let proposals = view.proposals().next_back().map_or(0, |latest| latest.number);
    let closed = proposals.saturating_sub(view.on_vote.is_some().into());
    let ballots = closed * (view.members.len() as u32 - 1);
    view.round.max(ballots / BALLOTS_OF_A_SMALL_ROUND)
}

/// What the others have conceded to one seat.
#[derive(Clone)]
struct Concessions {
    /// For each seat, the utility of its best offer so far.
    best_from: Vec<Option<f64>>,
    times: f64,
    gain: f64,
}

/// How often the others have improved on their best offer to this seat, and by how much in all.
/// Both figures are averages over the others.
fn received(utility: &Utility, view: &View<Offer>) -> (f64, f64) {
    let start = || Concessions { best_from: vec![None; view.members.len()], times: 0.0, gain: 0.0 };
    let concessions = view.fold(start, |concessions, event| {
        if let Body::VoteOpened { tabled, .. } = &event.body
            && tabled.proposer != view.viewer()
            && let Some(best) = concessions.best_from.get_mut(tabled.proposer.index())
        {
            let offered = utility.of(&tabled.proposal);
            if best.is_none_or(|best| offered > best)
                && let Some(earlier) = best.replace(offered)
            {
                concessions.times += 1.0;
                concessions.gain = concessions.gain + offered - earlier;
            }
        }
    });
    let others = (view.members.len() - 1) as f64;
    (concessions.times / others, concessions.gain / others)
}
