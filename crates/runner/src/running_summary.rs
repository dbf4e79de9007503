//! Follows a meeting as it goes on, without reading its whole log again at each event.

use tourmeet_engine::Meeting;

use crate::{Event, Offer, Record, SeatId, Totals};

/// The facts about a whole log that a watcher is shown, kept up to date one event at a time.
pub struct RunningSummary {
    /// This is none if the stored scenario's rules cannot be built.
    meeting: Option<Meeting<Offer>>,
    totals: Totals,
}

impl RunningSummary {
    /// Starts from the events that `record` has so far.
    pub fn of(record: &Record) -> Self {
        let scenario = &record.scenario;
        let rules = scenario.engine_rules(scenario.members()).ok();
        let mut meeting =
            rules.map(|rules| Meeting::new(rules, scenario.matter().into(), record.root_seed));
        if let Some(meeting) = &mut meeting {
            record.events.iter().for_each(|event| meeting.apply(event));
        }
        Self { meeting, totals: record.totals() }
    }

    /// Takes the next event of the log.
    pub fn add(&mut self, event: &Event) {
        if let Some(meeting) = &mut self.meeting {
            meeting.apply(event);
        }
        if let crate::Body::Called { call } = &event.body {
            self.totals += Totals::of_stored_call(call);
        }
    }

    /// Who has said `satisfied` in the present streak.
    pub fn satisfied(&self) -> Vec<SeatId> {
        self.meeting.as_ref().map(Meeting::satisfied).unwrap_or_default()
    }

    /// The tokens and the cost of the model calls so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }
}
