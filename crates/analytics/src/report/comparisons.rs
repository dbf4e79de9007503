//! Differences between conditions, and between seats.

use serde::Serialize;

use super::condition::Rows;
use crate::Result;
use crate::stats::{Difference, Sample, holm};

/// With up to this many conditions, every pair is compared. With more, each one is compared with
/// the first.
const MOST_COMPARED_IN_ALL_PAIRS: usize = 5;
const BOOTSTRAP_SEED: u64 = 0;

/// The difference in one metric between two conditions: `condition` minus `against`.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The metric's name, such as `consensus`.
    pub metric: String,
    /// The label of the condition that is compared.
    pub condition: String,
    /// The label of the condition that it is compared with.
    pub against: String,
    /// The size of the difference, its interval and its uncorrected p-value.
    #[serde(flatten)]
    pub difference: Difference,
    /// The p-value after Holm's correction over all the comparisons of this metric.
    pub p_holm: Option<f64>,
}

type Named<'a> = (String, &'a Sample);

pub(super) fn of_conditions(all: &[Rows]) -> Result<Vec<Comparison>> {
    let bases = if all.len() <= MOST_COMPARED_IN_ALL_PAIRS { all.len() } else { 1 };
    let mut found = Vec::new();
    for metric in
        ["consensus", "turns", "proposals", "satisfaction", "victim_rate", "welfare_ratio"]
    {
        let sample = |rows: &Rows| match metric {
            "satisfaction" => rows.people.sample(metric),
            "victim_rate" => rows.people.sample("victim"),
            _ => rows.meetings.sample(metric),
        };
        let samples: Vec<Sample> = all.iter().map(sample).collect::<Result<_>>()?;
        let named = |at: usize| (all[at].label.to_owned(), &samples[at]);
        let pairs = (0..bases)
            .flat_map(|base| (base + 1..all.len()).map(move |at| (named(at), named(base))));
        found.extend(family(metric, pairs));
    }
    Ok(found)
}

pub(super) fn of_seats(all: &[Rows]) -> Result<Vec<Comparison>> {
    let seats = all.iter().map(Rows::by_seat).collect::<Result<Vec<_>>>()?;
    let mut pairs = Vec::new();
    for (rows, seats) in all.iter().zip(&seats) {
        let Some(first) = seats.get(&1) else { continue };
        let named = |seat: &u32, sample| (format!("{}, seat={seat}", rows.label), sample);
        pairs
            .extend(seats.range(2..).map(|(seat, sample)| (named(seat, sample), named(&1, first))));
    }
    Ok(family("acceptance", pairs.into_iter()))
}

fn family<'a>(
    metric: &str,
    pairs: impl Iterator<Item = (Named<'a>, Named<'a>)>,
) -> Vec<Comparison> {
    let compare = |((condition, sample), (against, base)): (Named, Named)| {
        let difference = sample.against(base, BOOTSTRAP_SEED)?;
        Some(Comparison { metric: metric.into(), condition, against, difference, p_holm: None })
    };
    let mut family: Vec<Comparison> = pairs.filter_map(compare).collect();
    let adjusted = holm(&family.iter().map(|one| one.difference.p).collect::<Vec<_>>());
    family.iter_mut().zip(adjusted).for_each(|(one, p)| one.p_holm = p);
    family
}
