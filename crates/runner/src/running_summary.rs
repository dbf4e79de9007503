//! Following a meeting as it goes on, without reading its whole log at each event.

use tourmeet_engine::Meeting;

use crate::{Event, Offer, Record, SeatId, Totals};

/// What a watcher is told of a log as a whole, kept up to date one event at a time.
pub struct RunningSummary {
    /// None if the stored scenario's rules cannot be built.
    meeting: Option<Meeting<Offer>>,
    totals: Totals,
}

impl RunningSummary {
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

    pub fn totals(&self) -> Totals {
        self.totals
    }
}
