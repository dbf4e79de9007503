//! The two kinds of scenario, and the defaults in which they differ.

use tourmeet_core::named_enum;
use tourmeet_engine::Protocol;
use tourmeet_subject::Matter;

named_enum! {
    /// What a meeting is to agree on.
    #[derive(Default)]
    pub enum Kind: "a kind of scenario" {
        /// An itinerary for a day out.
        #[default]
        Tour = "tour",
        /// An option for each of several issues.
        Decision = "decision",
    }
}

impl Kind {
    pub(crate) fn of(matter: &Matter) -> Self {
        match matter {
            Matter::Tour(_) => Self::Tour,
            Matter::Decision(_) => Self::Decision,
        }
    }

    /// The protocol of a scenario whose `settings` are empty.
    pub(crate) fn default_protocol(self) -> Protocol {
        match self {
            Self::Tour => Protocol::default(),
            Self::Decision => Protocol::for_decision(),
        }
    }

    /// The template with which a model is asked to write a proposal.
    pub(crate) fn proposal_template(self) -> &'static str {
        match self {
            Self::Tour => "propose.j2",
            Self::Decision => "decide.j2",
        }
    }
}
