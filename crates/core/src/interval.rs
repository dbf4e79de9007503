//! How far a rate that was measured may be from the true one.

/// The point below which 97.5% of a standard normal distribution lies.
const Z: f64 = 1.959_963_984_540_054;

/// Wilson's 95% interval for `count` successes in `of` trials. There must be at least one trial.
pub fn wilson_interval(count: u64, of: u64) -> (f64, f64) {
    let n = of as f64;
    let rate = count as f64 / n;
    let centre = rate + Z * Z / (2.0 * n);
    let half = Z * (rate * (1.0 - rate) / n + (Z / (2.0 * n)).powi(2)).sqrt();
    let end = |side: f64| (centre + side * half) / (1.0 + Z * Z / n);
    (if count == 0 { 0.0 } else { end(-1.0) }, if count == of { 1.0 } else { end(1.0) })
}
