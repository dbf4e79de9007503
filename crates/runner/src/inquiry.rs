//! Which ratings a meeting is to get, and from whom.

use tourmeet_core::{Body, RatingSource, SeatId, TaskKind};
use tourmeet_store::{Status, Store};

use crate::plan::{Group, Planned};
use crate::{Config, Plan, Problem, Problems, Record, RunError, Scenario};

/// Ratings to be made of finished meetings.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Judging {
    /// A separate judge. With none, each seat rates its own satisfaction.
    pub model: Option<String>,
    /// Whether the judge rates each transcript too.
    pub transcripts: bool,
    /// The judge's, in tokens, if it is not the usual one.
    pub context_length: Option<u32>,
}

impl Record {
    /// The seats that have yet to rate a finished meeting, which resuming it would ask.
    #[doc(hidden)]
    pub fn unrated(&self) -> Vec<SeatId> {
        if self.row.status == Status::Finished {
            self.raters(&self.scenario, None)
        } else {
            Vec::new()
        }
    }

    /// Who has yet to rate it. A rating that has failed is tried again only on request.
    fn raters(&self, scenario: &Scenario, judging: Option<&Judging>) -> Vec<SeatId> {
        let judge = judging
            .and_then(|judging| judging.model.as_deref())
            .map(crate::scenario::without_server);
        let is_done = |seat: &SeatId| {
            self.events.iter().rev().any(|event| match &event.body {
                Body::Rated { seat: rated, rating } if rated == seat => {
                    judge == rating.model.clone().filter(|_| rating.source == RatingSource::Judge)
                }
                Body::Failed { seat: failed, task: TaskKind::Rating, .. } => {
                    failed == seat && judging.is_none()
                }
                _ => false,
            })
        };
        let has_no_plan = self.row.status == Status::Finished && self.final_plan().is_none();
        let seats = SeatId::all(scenario.participants.len())
            .filter(|_| !has_no_plan && (judging.is_some() || !scenario.unrated));
        let transcript =
            judging.iter().filter(|judging| judging.transcripts).map(|_| SeatId::JUDGE);
        let is_guest = |seat: &SeatId| {
            scenario.participants.get(seat.index()).is_some_and(|person| person.agent.is_guest())
        };
        // Guests speak for themselves, and come last, since they may have left.
        let (guests, others): (Vec<_>, Vec<_>) = seats.chain(transcript).partition(is_guest);
        let guests = guests.into_iter().filter(|_| judging.is_none());
        others.into_iter().chain(guests).filter(|seat| !is_done(seat)).collect()
    }
}

impl Planned {
    pub(crate) fn raters(&self, record: &Record) -> Vec<SeatId> {
        record.raters(&self.setup.scenario, self.judging.as_deref())
    }
}

impl Plan {
    /// Those of the meetings with these ids that still lack some of the ratings. Any unique start
    /// of an id will do.
    pub async fn judge(
        store: &Store,
        ids: &[String],
        judging: &Judging,
        config: &Config,
    ) -> Result<Self, RunError> {
        let refuse = |source: &str, why: &str| Problems::from(Problem::of(source, why));
        let named = judging.model.as_ref().map(|typed| config.models.name(typed)).transpose();
        let model =
            named.map_err(|error| refuse("--model", &error.0))?.map(|name| name.to_string());
        if judging.transcripts && model.is_none() {
            return Err(refuse("--transcripts", "needs a judge; name one with --model").into());
        }
        let (judging, mut groups) =
            (std::sync::Arc::new(Judging { model, ..judging.clone() }), Vec::new());
        for id in ids {
            let record = Record::load(store, id).await?;
            if record.row.status != Status::Finished {
                return Err(refuse(
                    &record.row.meeting_id,
                    "has not finished; `tourmeet resume` carries it on",
                )
                .into());
            }
            let planned = Planned { judging: Some(judging.clone()), ..Planned::stored(&record) };
            if !planned.raters(&record).is_empty() {
                groups.push(Group::Single(planned));
            }
        }
        Ok(Self::of(groups))
    }
}
