//! The utilities that nothing yet found is better than for someone and worse for nobody.

use tourmeet_decision::Outcome;

#[derive(Debug, Clone)]
pub(crate) struct Point {
    pub units: Vec<i64>,
    pub outcome: Outcome,
    /// The number of outcomes with just these utilities.
    pub ties: u64,
}

pub(crate) fn dominates(better: &[i64], worse: &[i64]) -> bool {
    better.iter().zip(worse).all(|(a, b)| a >= b) && better != worse
}

#[derive(Debug, Default)]
pub(crate) struct Frontier {
    /// The points' utilities again, end to end, since scanning them is most of the work.
    units: Vec<i64>,
    points: Vec<Point>,
    /// The comparisons made so far.
    pub steps: u64,
}

impl Frontier {
    pub(crate) fn beats(&mut self, units: &[i64]) -> bool {
        let people = units.len();
        let found = self.units.chunks_exact(people).position(|point| dominates(point, units));
        self.steps += found.unwrap_or(self.points.len()) as u64;
        // Neighbouring outcomes fall to the same point, so it moves towards the front.
        if let Some(at) = found.filter(|at| *at > 0) {
            self.swap(at, at / 8, people);
        }
        found.is_some()
    }

    /// For utilities that it does not beat.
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
