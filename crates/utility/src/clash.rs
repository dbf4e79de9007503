//! Why nothing is feasible.

use crate::Profile;

#[derive(Debug, Clone, PartialEq)]
pub enum Demand {
    Veto(String),
    Reservation(f64),
}

impl Demand {
    pub fn describe(&self, person: &str) -> String {
        match self {
            Self::Veto(name) => format!("{person}'s veto of {name}"),
            Self::Reservation(floor) => format!("{person}'s reservation of {floor}"),
        }
    }
}

/// Demands that cannot all be met, though without any one of them the rest could; each with its
/// person's position. `is_feasible` is asked about the profiles with fewer demands.
pub fn clash(
    profiles: &[Profile],
    is_feasible: impl Fn(&[Profile]) -> bool,
) -> Vec<(usize, Demand)> {
    let (mut relaxed, mut needed) = (profiles.to_vec(), Vec::new());
    for (person, profile) in profiles.iter().enumerate() {
        let floor =
            Some(Demand::Reservation(profile.reservation)).filter(|_| profile.reservation > 0.0);
        for demand in floor.into_iter().chain(profile.vetoes.iter().cloned().map(Demand::Veto)) {
            let before = relaxed[person].clone();
            match &demand {
                Demand::Reservation(_) => relaxed[person].reservation = 0.0,
                Demand::Veto(name) => relaxed[person].vetoes.retain(|veto| veto != name),
            }
            if is_feasible(&relaxed) {
                relaxed[person] = before;
                needed.push((person, demand));
            }
        }
    }
    needed
}
