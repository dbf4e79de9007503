//! The scenarios and experiments that are bundled with the program.

/// The bundled scenarios.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Example {
    /// Three friends plan a day in Lisbon. This is the tour that `tourmeet demo` runs.
    Lisbon,
    /// A day in Tokyo, with comments that explain the keys.
    Tokyo,
    /// A family chooses its holiday. The profiles are written as traits.
    FamilyTrip,
    /// A decision on a car. The profiles are written as tables.
    Car,
    /// A decision on a flat, with both forms of profile.
    Flat,
    /// An experiment to start from.
    Experiment,
    /// The paper's first study, which compares models.
    ValidationStudy,
    /// The paper's second study, of aligned, mixed and conflicting preferences.
    ConflictStudy,
    /// The paper's third study, of whose proposals are adopted.
    SpeakingOrderStudy,
    /// The paper's fourth study, of groups of 3, 5 and 10 people.
    GroupSizeStudy,
    /// Four people plan three days in Rome, with comments that explain the keys of a trip.
    Trip,
    /// A study of whether groups sacrifice a member whose wishes differ from the others'.
    MinorityStudy,
    /// A study that compares recommenders.
    RecommenderStudy,
}

impl Example {
    /// The text of its file, in TOML.
    pub fn text(self) -> &'static str {
        match self {
            Self::Lisbon => include_str!("../scenarios/demo.toml"),
            Self::Tokyo => include_str!("../scenarios/starter.toml"),
            Self::Trip => include_str!("../scenarios/trip.toml"),
            Self::FamilyTrip => include_str!("../scenarios/family_trip.toml"),
            Self::Car => include_str!("../scenarios/car.toml"),
            Self::Flat => include_str!("../scenarios/flat.toml"),
            Self::Experiment => include_str!("../experiments/starter.toml"),
            Self::ValidationStudy => include_str!("../experiments/validation.toml"),
            Self::ConflictStudy => include_str!("../experiments/conflict.toml"),
            Self::SpeakingOrderStudy => include_str!("../experiments/speaking_order.toml"),
            Self::GroupSizeStudy => include_str!("../experiments/group_size.toml"),
            Self::MinorityStudy => include_str!("../experiments/minority.toml"),
            Self::RecommenderStudy => include_str!("../experiments/recommender.toml"),
        }
    }
}
