//! The Pareto frontier of the outcomes found so far. An outcome is on it unless another is better
//! for someone and worse for nobody.

use tourmeet_decision::Outcome;

#[derive(Debug, Clone)]
pub(crate) struct Point {
    /// Each person's utility.
    pub units: Vec<i64>,
    pub outcome: Outcome,
    /// The number of outcomes with exactly these utilities.
    pub ties: u64,
}

/// Whether `better` is higher for someone and lower for nobody.
pub(crate) fn dominates(better: &[i64], worse: &[i64]) -> bool {
    better.iter().zip(worse).all(|(a, b)| a >= b) && better != worse
}

#[derive(Debug, Default)]
pub(crate) struct Frontier {
    /// A copy of the points' utilities in one flat list, since scanning them is most of the work.
    units: Vec<i64>,
    points: Vec<Point>,
    /// The comparisons made so far.
    pub steps: u64,
}

impl Frontier {
    /// Whether some point on the frontier dominates these utilities.
    pub(crate) fn beats(&mut self, units: &[i64]) -> bool {
        let people = units.len();
        let found = self.units.chunks_exact(people).position(|point| dominates(point, units));
        self.steps += found.unwrap_or(self.points.len()) as u64;
        // Similar outcomes tend to be dominated by the same point, so move it towards the front.
        if let Some(at) = found.filter(|at| *at > 0) {
            self.swap(at, at / 8, people);
        }
        found.is_some()
    }

    /// Adds an outcome, and removes the points that it dominates. The caller must have checked with
    /// [`Self::beats`] that it is not dominated itself.
    pub(crate) fn add(&mut self, units: &[i64], outcome: &Outcome) {
        let people = units.len();
        self.steps += self.points.len() as u64;
        for at in (0..self.points.len()).rev() {
            let point = &self.units[at * people..][..people];
            if point == units {
                self.points[at].ties += 1;
                return;
            }
            if dominates(units, point) {
                self.swap(at, self.points.len() - 1, people);
                self.points.pop();
                self.units.truncate(self.points.len() * people);
            }
        }
        self.units.extend(units);
        self.points.push(Point { units: units.into(), outcome: outcome.clone(), ties: 1 });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    pub(crate) fn has(&self, units: &[i64]) -> bool {
        self.units.chunks_exact(units.len()).any(|point| point == units)
    }

    pub(crate) fn into_points(self) -> Vec<Point> {
        self.points
    }

    fn swap(&mut self, a: usize, b: usize, people: usize) {
        self.points.swap(a, b);
        (0..people).for_each(|person| self.units.swap(a * people + person, b * people + person));
    }
}
