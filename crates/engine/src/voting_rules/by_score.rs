//! What the score rules share.

use tourmeet_core::{ActionKind, Ballot, SeatId};

use super::{BuiltInVotingRule, Count, Verdict};

/// One figure for a set of scores, on the scale of a score, where more is better.
pub(super) struct Measure {
    pub name: &'static str,
    pub of: fn(&[u8]) -> f64,
}

/// Adopts a proposal whose measure is at least the current plan's, among the people who scored
/// both.
pub(super) struct ByScore {
    pub measure: Measure,
    /// A measure that must reach a fixed value too, and that value.
    pub floor: Option<(Measure, f64)>,
}

impl ByScore {
    fn against_floor(&self, count: &Count) -> Option<Verdict> {
        let (measure, floor) = self.floor.as_ref()?;
        let scores: Vec<u8> = count.ballots.iter().filter_map(|(_, b)| b.score()).collect();
        Some(compare(measure, (measure.of)(&scores), *floor, "the floor of"))
    }

    fn against_current(&self, count: &Count, current: &[(SeatId, Ballot)]) -> Verdict {
        let both = |(seat, ballot): &(SeatId, Ballot)| {
            let (_, earlier) = current.iter().find(|(voter, _)| voter == seat)?;
            ballot.score().zip(earlier.score())
        };
        let (new, old): (Vec<u8>, Vec<u8>) = count.ballots.iter().filter_map(both).unzip();
        if new.is_empty() {
            return Verdict { adopted: false, tally: "nobody scored both plans".into() };
        }
        let of = self.measure.of;
        compare(&self.measure, of(&new), of(&old), "the current plan's")
    }
}

fn compare(measure: &Measure, value: f64, threshold: f64, whose: &str) -> Verdict {
    let rounded = |value: f64| (value * 100.0).round() / 100.0;
    let tally =
        format!("{} {} against {whose} {}", measure.name, rounded(value), rounded(threshold));
    Verdict { adopted: value >= threshold, tally }
}

impl BuiltInVotingRule for ByScore {
    fn decide(&self, count: &Count) -> Verdict {
        let scored =
            |(seat, ballot): &(SeatId, Ballot)| *seat != count.proposer && ballot.score().is_some();
        if !count.ballots.iter().any(scored) {
            return Verdict { adopted: false, tally: "nobody but the proposer scored it".into() };
        }
        // In a fork, the current plan may have been adopted by a rule without scores.
        let current = count.current.filter(|old| old.iter().any(|(_, b)| b.score().is_some()));
        match (self.against_floor(count), current) {
            (Some(verdict), current) if !verdict.adopted || current.is_none() => verdict,
            (_, Some(current)) => self.against_current(count, current),
            (_, None) => Verdict { adopted: true, tally: "no earlier plan to beat".into() },
        }
    }

    fn describe(&self) -> String {
        let floor = (self.floor.iter())
            .map(|(measure, floor)| format!(", and its {} is at least {floor}", measure.name));
        format!(
            "Everyone scores a proposal from 1 to 10. It is adopted if its {} is at least the \
             current plan's{}.",
            self.measure.name,
            floor.collect::<String>()
        )
    }

    fn ballot(&self) -> &'static [ActionKind] {
        &[ActionKind::Score]
    }

    fn votes(&self, _: SeatId, _: SeatId) -> bool {
        true
    }

    fn adopts_any_first(&self) -> bool {
        self.floor.is_none()
    }
}
