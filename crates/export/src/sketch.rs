//! Lays out a sketch map of one day, with north up and no streets behind it, so that the page needs
//! no network.

use serde::Serialize;
use tourmeet_itinerary::Point;

const WIDTH: f64 = 360.0;
const HEIGHT: f64 = 220.0;
const MARGIN: f64 = 30.0;
const PIN_RADIUS: f64 = 10.0;
const KM_PER_DEGREE: f64 = 111.2;
const SCALES_KM: [f64; 12] = [500.0, 200.0, 100.0, 50.0, 20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1];
const PASSES_TO_SPREAD: usize = 10;

#[derive(Serialize)]
pub(crate) struct Sketch {
    pins: Vec<Pin>,
    /// The `points` of a polyline for each route.
    lines: Vec<String>,
    scale_km: String,
    scale_length: i32,
}

#[derive(Serialize)]
struct Pin {
    label: String,
    x: i32,
    y: i32,
}

impl Sketch {
    /// A sketch of labelled places and the routes between them, or none if there is only one place.
    pub(crate) fn of(places: Vec<(String, Point)>, routes: &[Vec<Point>]) -> Option<Self> {
        let centre =
            Point::centre(places.iter().map(|(_, point)| *point)).filter(|_| places.len() > 1)?;
        let in_km = |point: &Point| {
            let east = (point.longitude - centre.longitude) * centre.latitude.to_radians().cos();
            [east * KM_PER_DEGREE, (centre.latitude - point.latitude) * KM_PER_DEGREE]
        };
        let reach = |axis: usize| {
            places.iter().map(|(_, point)| in_km(point)[axis].abs()).fold(0.0, f64::max)
        };
        let zoom =
            ((WIDTH / 2.0 - MARGIN) / reach(0)).min((HEIGHT / 2.0 - MARGIN) / reach(1)).min(WIDTH);
        let on_sketch = |(_, point): &(String, Point)| {
            let [x, y] = in_km(point);
            [WIDTH / 2.0 + x * zoom, HEIGHT / 2.0 - 6.0 + y * zoom]
        };
        let mut spots: Vec<[f64; 2]> = places.iter().map(on_sketch).collect();
        spread(&mut spots);
        let spot_of = |point: &Point| Some(spots[places.iter().position(|(_, own)| own == point)?]);
        let line = |route: &Vec<Point>| {
            let corners = route.iter().filter_map(spot_of).map(|[x, y]| format!("{x:.0},{y:.0}"));
            corners.collect::<Vec<_>>().join(" ")
        };
        let km = SCALES_KM.into_iter().find(|km| km * zoom < WIDTH / 4.0).unwrap_or(0.1);
        let pin = |((label, _), [x, y]): (&(String, Point), &[f64; 2])| Pin {
            label: label.clone(),
            x: x.round() as i32,
            y: y.round() as i32,
        };
        Some(Self {
            lines: routes.iter().map(line).collect(),
            pins: places.iter().zip(&spots).map(pin).collect(),
            scale_km: km.to_string(),
            scale_length: (km * zoom).round() as i32,
        })
    }
}

/// Pushes apart pins that would hide each other.
fn spread(spots: &mut [[f64; 2]]) {
    for _ in 0..PASSES_TO_SPREAD {
        for (first, second) in
            (0..spots.len()).flat_map(|second| (0..second).map(move |first| (first, second)))
        {
            let [dx, dy] = [0, 1].map(|axis| spots[second][axis] - spots[first][axis]);
            let push = (2.0 * PIN_RADIUS - dx.hypot(dy)).max(0.0) / 2.0;
            let (sine, cosine) = dy.atan2(dx).sin_cos();
            for (axis, share) in [cosine, sine].into_iter().enumerate() {
                spots[first][axis] -= push * share;
                spots[second][axis] += push * share;
            }
        }
    }
}
