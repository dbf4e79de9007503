//! Which conditions a main effect or an interaction sets against each other.

use std::collections::BTreeMap;

use tourmeet_core::names;

use crate::grouping::{Factor, Grouping};
use crate::raters::{OWN, Raters};
use crate::stats::{Contrast, Term};
use crate::{Error, Result, Selection};

/// With up to this many levels or conditions, every pair is compared, unless there is a reference.
const MOST_COMPARED_IN_ALL_PAIRS: usize = 5;

/// The level that the user chose as the reference of each factor, by the factor's name.
pub(super) type References = BTreeMap<String, String>;

pub(super) fn references(grouping: &Grouping, selection: &Selection) -> Result<References> {
    let levels: Vec<(&String, &String)> = (grouping.factors.iter())
        .flat_map(|factor| factor.levels.iter().map(|level| (&factor.name, level)))
        .collect();
    let find = |typed: &str| -> Vec<(&String, &String)> {
        let is_named = |spelling: fn(&str) -> String| {
            move |(factor, level): &&(&String, &String)| {
                [spelling(level), spelling(&format!("{factor}={level}"))]
                    .contains(&spelling(typed.trim()))
            }
        };
        let exact: Vec<_> = levels.iter().filter(is_named(str::to_owned)).copied().collect();
        if exact.is_empty() {
            levels.iter().filter(is_named(names::squash)).copied().collect()
        } else {
            exact
        }
    };
    let mut references = References::new();
    for typed in &selection.reference {
        // A level may have a comma in it, so a value is split only if it is no level as a whole.
        let parts =
            if find(typed).is_empty() { typed.split(',').collect() } else { vec![&**typed] };
        for part in parts {
            let found = find(part);
            let [(factor, level)] = found[..] else {
                let offered = if found.is_empty() { &levels } else { &found };
                let known: Vec<String> =
                    offered.iter().map(|(name, level)| format!("{name}={level}")).collect();
                let known: Vec<&str> = known.iter().map(String::as_str).collect();
                let why = match (found.is_empty(), known.is_empty()) {
                    (_, true) => {
                        "is no level, since this report has no factor; leave it out".into()
                    }
                    (true, _) => {
                        format!("is not a level of a factor; {}", names::suggest(part, &known))
                    }
                    (false, _) => {
                        format!("could be several levels; use one of: {}", known.join(", "))
                    }
                };
                return Err(Error::Selection(format!("--reference: \"{}\" {why}", part.trim())));
            };
            references.insert(factor.clone(), level.clone());
        }
    }
    Ok(references)
}

/// A change from one level of a factor to another. Each is given by its position.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub factor: usize,
    pub level: usize,
    pub against: usize,
}

pub(super) struct Design<'a> {
    pub grouping: &'a Grouping,
    /// The position of each factor's reference level, if the user chose one.
    references: Vec<Option<usize>>,
    cells_by_levels: BTreeMap<&'a [usize], usize>,
    /// A judge reads every persona, even one that its own seat cannot see.
    is_judged: bool,
}

impl<'a> Design<'a> {
    pub(super) fn new(grouping: &'a Grouping, references: &References, raters: &Raters) -> Self {
        let reference = |factor: &Factor| {
            factor.levels.iter().position(|level| references.get(&factor.name) == Some(level))
        };
        let cells = grouping.cells.iter().enumerate();
        Self {
            grouping,
            references: grouping.factors.iter().map(reference).collect(),
            cells_by_levels: cells.map(|(at, cell)| (&cell.levels[..], at)).collect(),
            is_judged: raters.of_satisfaction != OWN,
        }
    }

    /// The steps from a factor's reference, or else from its first level, to each other level.
    pub(super) fn steps_from_reference(&self, factor: usize) -> Vec<Step> {
        let against = self.references[factor].unwrap_or(0);
        let levels =
            (0..self.grouping.factors[factor].levels.len()).filter(|level| *level != against);
        levels.map(|level| Step { factor, level, against }).collect()
    }

    /// The steps that make up a factor's main effect.
    pub(super) fn steps(&self, factor: usize) -> Vec<Step> {
        let pairs = pairs(self.grouping.factors[factor].levels.len(), self.references[factor]);
        pairs.into_iter().map(|(level, against)| Step { factor, level, against }).collect()
    }

    /// Each pair of conditions to compare, with its contrast.
    pub(super) fn pairs_of_conditions(&self) -> Vec<(usize, usize, Contrast)> {
        let cells = &self.grouping.cells;
        let is_reference = |levels: &[usize]| {
            levels
                .iter()
                .zip(&self.references)
                .all(|(level, chosen)| chosen.is_none_or(|one| one == *level))
        };
        let reference = cells.iter().position(|cell| is_reference(&cell.levels));
        let reference = reference.filter(|_| self.references.iter().any(Option::is_some));
        let contrast = |(cell, against): (usize, usize)| {
            let paired = self.share_units([cell].into_iter(), [against].into_iter());
            (cell, against, Contrast::between(cell, against, paired))
        };
        pairs(cells.len(), reference).into_iter().map(contrast).collect()
    }

    /// Whether two sets of conditions have most of the smaller one's units in common.
    fn share_units(
        &self,
        ours: impl Iterator<Item = usize>,
        theirs: impl Iterator<Item = usize>,
    ) -> bool {
        let ours = self.grouping.units_of(ours);
        let theirs = self.grouping.units_of(theirs);
        let shared = ours.iter().filter(|unit| theirs.binary_search(unit).is_ok()).count();
        2 * shared > ours.len().min(theirs.len())
    }

    fn cells_at(&self, factor: usize, level: usize) -> impl Iterator<Item = usize> {
        let cells = &self.grouping.cells;
        (0..cells.len()).filter(move |at| cells[*at].levels[factor] == level)
    }

    /// One step gives a main effect, and two give their interaction. Either is averaged over the levels of
    /// the other factors, or with `label` over those of the people who have that label.
    pub(super) fn contrast(&self, steps: &[Step], label: Option<usize>) -> Contrast {
        let is_paired = |step: &Step| {
            self.share_units(
                self.cells_at(step.factor, step.level),
                self.cells_at(step.factor, step.against),
            )
        };
        // A corner is a number with a bit for each step, which is set if it takes that step's `against`.
        let unpaired_bits: usize = steps
            .iter()
            .enumerate()
            .filter(|(_, step)| !is_paired(step))
            .map(|(bit, _)| 1 << bit)
            .sum();
        let mut sides: BTreeMap<usize, Vec<Term>> = BTreeMap::new();
        for cell in &self.grouping.cells {
            let is_first_corner = steps.iter().all(|step| cell.levels[step.factor] == step.level);
            if !is_first_corner || label.is_some_and(|label| cell.levels.last() != Some(&label)) {
                continue;
            }
            let corner = |bits: usize| {
                let mut levels = cell.levels.clone();
                for (_, step) in steps.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1) {
                    levels[step.factor] = step.against;
                }
                let sign = if bits.count_ones().is_multiple_of(2) { 1.0 } else { -1.0 };
                Some((bits & unpaired_bits, (*self.cells_by_levels.get(&levels[..])?, sign)))
            };
            let corners: Option<Vec<_>> = (0..1 << steps.len()).map(corner).collect();
            let mut terms: BTreeMap<usize, Term> = BTreeMap::new();
            for (side, part) in corners.unwrap_or_default() {
                terms.entry(side).or_default().push(part);
            }
            terms.into_iter().for_each(|(side, term)| sides.entry(side).or_default().push(term));
        }
        Contrast { sides: sides.into_values().collect() }
    }

    /// Whether every condition that a contrast adds looks, to the seats, like one that it subtracts.
    pub(super) fn is_unseen(&self, contrast: &Contrast) -> bool {
        let mut signs: BTreeMap<Option<usize>, f64> = BTreeMap::new();
        for (cell, sign) in contrast.sides.iter().flatten().flatten() {
            *signs.entry(self.grouping.cells[*cell].seen).or_default() += sign;
        }
        !self.is_judged && !signs.contains_key(&None) && signs.values().all(|sum| *sum == 0.0)
    }
}

/// The pairs to compare among `count` things, each as one and the one that it is set against.
fn pairs(count: usize, reference: Option<usize>) -> Vec<(usize, usize)> {
    if reference.is_none() && count <= MOST_COMPARED_IN_ALL_PAIRS {
        return (0..count)
            .flat_map(|against| (against + 1..count).map(move |one| (one, against)))
            .collect();
    }
    let against = reference.unwrap_or(0);
    (0..count).filter(|one| *one != against).map(|one| (one, against)).collect()
}
