//! The scenarios and experiments that are bundled with the program.

/// The bundled scenarios.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Example {
    Lisbon,
    Tokyo,
    FamilyTrip,
    Car,
    Flat,
    /// An experiment to start from.
    Experiment,
    /// The paper's four studies.
    ValidationStudy,
    ConflictStudy,
    SpeakingOrderStudy,
    GroupSizeStudy,
}

impl Example {
    /// Its file, in TOML.
    pub fn text(self) -> &'static str {
        match self {
            Self::Lisbon => include_str!("../scenarios/demo.toml"),
            Self::Tokyo => include_str!("../scenarios/starter.toml"),
            Self::FamilyTrip => include_str!("../scenarios/family_trip.toml"),
            Self::Car => include_str!("../scenarios/car.toml"),
            Self::Flat => include_str!("../scenarios/flat.toml"),
            Self::Experiment => include_str!("../experiments/starter.toml"),
            Self::ValidationStudy => include_str!("../experiments/validation.toml"),
            Self::ConflictStudy => include_str!("../experiments/conflict.toml"),
            Self::SpeakingOrderStudy => include_str!("../experiments/speaking_order.toml"),
            Self::GroupSizeStudy => include_str!("../experiments/group_size.toml"),
        }
    }
}
