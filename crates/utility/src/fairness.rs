//! How evenly utility is shared within a group.

/// The Gini coefficient. It is 0 if all utilities are equal, and approaches 1 as one person in a
/// large group has everything.
pub fn gini(utilities: &[f64]) -> f64 {
    let gaps: f64 =
        utilities.iter().flat_map(|a| utilities.iter().map(move |b| (a - b).abs())).sum();
    if gaps == 0.0 {
        0.0
    } else {
        gaps / (2.0 * utilities.len() as f64 * utilities.iter().sum::<f64>())
    }
}
