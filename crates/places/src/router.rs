//! Asks an OSRM server for the journey times between the places of a catalogue.

use std::ops::Range;
use std::time::Duration;

use serde_json::Value;
use tourmeet_core::names;
use tourmeet_document::Problem;
use tourmeet_itinerary::{Catalogue, Mode, Point, TravelTimes};
use tourmeet_search::Variables;
use tourmeet_search::client::is_local;

use crate::Progress;
use crate::service::Service;
use crate::writing::{csv_text, guarded};

/// OSRM's usual limit on the locations in one request.
const MOST_LOCATIONS: usize = 100;
/// The public OSRM servers allow one request a second.
const PAUSE: Duration = Duration::from_secs(1);
/// OSRM moves each location to the nearest street, however far that is. A place that it moves
/// further than this is off its map.
const FURTHEST_FROM_STREET_METRES: f64 = 1_000.0;
/// A journey that takes longer is written as unknown.
const LONGEST_MINUTES: f64 = 60_000.0;

/// A client of an OSRM server.
pub struct Router {
    service: Service,
    profile: &'static str,
    mode: Mode,
    pause: Duration,
}

/// Journey times in the form that a scenario's `travel_times` reads.
#[derive(Debug)]
pub struct TravelMatrix {
    /// The matrix, in minutes.
    pub csv: String,
    /// How many places it covers.
    pub places: usize,
    /// How many of its journeys have no time.
    pub unknown: usize,
    /// What it lacks, and why.
    pub notices: Vec<String>,
}

struct Matrix {
    minutes: Vec<Vec<Option<u16>>>,
    is_off_map: Vec<bool>,
}

impl Router {
    /// The profiles that OSRM comes with.
    pub const PROFILES: [&str; 3] = ["foot", "bike", "car"];

    /// `profile` is the one that the server's map was prepared with.
    pub fn new(address: &str, profile: &str, variables: &Variables) -> Result<Self, Problem> {
        let chosen = names::choose(profile, &Self::PROFILES, "a profile")
            .map_err(|error| Problem::of("--profile", error))?;
        Ok(Self {
            service: Service::new("OSRM", "--osrm", address, variables)?,
            profile: Self::PROFILES[chosen],
            mode: [Mode::Walk, Mode::Bike, Mode::Car][chosen],
            pause: if is_local(address) { Duration::ZERO } else { PAUSE },
        })
    }

    /// The times between all the places that have coordinates. `name` is the catalogue's, for errors.
    pub async fn matrix(
        &self,
        catalogue: &Catalogue,
        name: &str,
        progress: Progress<'_>,
    ) -> Result<TravelMatrix, Problem> {
        let located =
            catalogue.places().iter().filter_map(|place| Some((&*place.name, place.location?)));
        let (titles, points): (Vec<&str>, Vec<Point>) = located.unzip();
        let count = points.len();
        if count < 2 {
            return Err(Problem::of(
                name,
                "has fewer than two places with coordinates; add `latitude` and `longitude`",
            ));
        }
        if count > TravelTimes::MOST_PLACES {
            let most = TravelTimes::MOST_PLACES;
            return Err(Problem::of(
                name,
                format!(
                    "has {count} places, and a matrix holds {most}; import it again with --most {most}"
                ),
            ));
        }
        let size = if count <= MOST_LOCATIONS { count } else { MOST_LOCATIONS / 2 };
        let blocks: Vec<Range<usize>> =
            (0..count).step_by(size).map(|start| start..count.min(start + size)).collect();
        let mut matrix =
            Matrix { minutes: vec![vec![None; count]; count], is_off_map: vec![false; count] };
        let pairs = blocks.iter().flat_map(|from| blocks.iter().map(move |to| (from, to)));
        for (done, (from, to)) in pairs.enumerate() {
            progress("asking OSRM", done as u64, blocks.len().pow(2) as u64);
            let answer = self.table(&points, from, to).await?;
            let wrong_shape = || {
                self.service
                    .problem("did not answer with the table that was asked for; check --osrm")
            };
            matrix.fill(&answer, from, to).ok_or_else(wrong_shape)?;
        }
        let off_map: Vec<&str> = titles
            .iter()
            .zip(&matrix.is_off_map)
            .filter(|(_, is_off)| **is_off)
            .map(|(title, _)| *title)
            .collect();
        if off_map.len() + 1 >= count {
            return Err(self.service.problem(format!(
                "has no streets near the places of {name}; give it a map of that city"
            )));
        }
        let mut notices = Vec::new();
        if let Some(first) = off_map.first() {
            let count = names::count(off_map.len(), "place");
            notices.push(format!("no times for {count} over 1 km from any street of the router's map, such as {first}"));
        }
        if count < catalogue.places().len() {
            notices.push(format!(
                "no times for {} with no coordinates",
                names::count(catalogue.places().len() - count, "place")
            ));
        }
        let cell = |from: usize, to: usize| matrix.between(from, to);
        let unknown =
            (0..count).map(|from| (0..count).filter(|to| cell(from, *to).is_none()).count()).sum();
        let header =
            [self.mode.name()].iter().chain(&titles).map(|title| guarded(title).into()).collect();
        let row = |from: usize| {
            let times = (0..count)
                .map(|to| cell(from, to).map(|time| time.to_string()).unwrap_or_default());
            [guarded(titles[from]).into()].into_iter().chain(times).collect()
        };
        let csv = csv_text([header].into_iter().chain((0..count).map(row)));
        Ok(TravelMatrix { csv, places: count, unknown, notices })
    }

    async fn table(
        &self,
        points: &[Point],
        from: &Range<usize>,
        to: &Range<usize>,
    ) -> Result<Value, Problem> {
        let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(";");
        let indices = |range: Range<usize>| list(&mut range.map(|index| index.to_string()));
        let mut query = vec![("annotations", "duration".to_owned())];
        let mut sent = points[from.clone()].to_vec();
        if from != to {
            sent.extend(&points[to.clone()]);
            query.extend([
                ("sources", indices(0..from.len())),
                ("destinations", indices(from.len()..sent.len())),
            ]);
        }
        let locations = list(
            &mut sent.iter().map(|point| format!("{:.6},{:.6}", point.longitude, point.latitude)),
        );
        let path = format!("/table/v1/{}/{locations}", self.profile);
        let answer = self.service.json(|| self.service.get(&path).query(&query)).await;
        self.service.limiter.pause(self.pause);
        answer
    }
}

impl Matrix {
    /// Copies in one answer, or returns none if it has the wrong shape.
    fn fill(&mut self, answer: &Value, from: &Range<usize>, to: &Range<usize>) -> Option<()> {
        let rows = answer["durations"].as_array().filter(|rows| rows.len() == from.len())?;
        for (position, (origin, row)) in from.clone().zip(rows).enumerate() {
            let moved = answer["sources"][position]["distance"].as_f64();
            self.is_off_map[origin] |=
                moved.is_some_and(|metres| metres > FURTHEST_FROM_STREET_METRES);
            for (destination, seconds) in
                to.clone().zip(row.as_array().filter(|row| row.len() == to.len())?)
            {
                let minutes = seconds.as_f64().map(|seconds| (seconds / 60.0).ceil());
                self.minutes[origin][destination] = minutes
                    .filter(|minutes| (0.0..LONGEST_MINUTES).contains(minutes))
                    .map(|minutes| minutes as u16);
            }
        }
        Some(())
    }

    /// Going from one place to another takes at least a minute, even if they share a door.
    fn between(&self, from: usize, to: usize) -> Option<u16> {
        let is_on_map = !self.is_off_map[from] && !self.is_off_map[to];
        if from == to {
            Some(0)
        } else {
            self.minutes[from][to].filter(|_| is_on_map).map(|time| time.max(1))
        }
    }
}
