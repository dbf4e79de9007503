//! Which ratings a meeting is to get, and from whom.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tourmeet_core::{Body, Question, RatingSource, SeatId, TaskKind};
use tourmeet_scenario as scenario;
use tourmeet_scenario::OwnTemplates;
use tourmeet_store::{Status, Store, StoreError};

use super::{Group, Planned, Rerating, Setup};
use crate::{Config, Judging, Plan, Problem, Problems, Record, RunError, Scenario};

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

    /// The seats that have yet to rate the meeting. A rating that has failed is tried again only by
    /// `judge`.
    fn raters(&self, scenario: &Scenario, rerating: Option<&Rerating>) -> Vec<SeatId> {
        let judging = rerating.map(|rerating| &rerating.judging);
        if judging.is_some_and(|judging| judging.rubric.is_some() && !judging.transcripts) {
            return Vec::new();
        }
        let judge =
            judging.and_then(|judging| judging.model.as_deref()).map(scenario::without_server);
        let is_outdated = |at: usize| {
            rerating.is_some_and(|rerating| rerating.outdated.contains(&(at as u32 + 1)))
        };
        let is_done = |seat: &SeatId| {
            let mut latest_first = self.events.iter().enumerate().rev();
            let verdict = latest_first.find_map(|(at, event)| {
                if let Body::Rated { seat: rated, rating } = &event.body
                    && rated == seat
                {
                    let by = rating.model.clone().filter(|_| rating.source == RatingSource::Judge);
                    (by == judge).then(|| !is_outdated(at))
                } else if let Body::Failed { seat: failed, task: TaskKind::Rating, .. } =
                    &event.body
                {
                    (failed == seat && judging.is_none()).then_some(true)
                } else {
                    None
                }
            });
            verdict.unwrap_or(false)
        };
        let has_no_plan = self.row.status == Status::Finished && self.final_plan().is_none();
        let seats = SeatId::all(scenario.participants.len())
            .filter(|_| !has_no_plan && (judging.is_some() || !scenario.unrated));
        let transcript =
            judging.iter().filter(|judging| judging.transcripts).map(|_| SeatId::JUDGE);
        let is_guest = |seat: &SeatId| {
            scenario.participants.get(seat.index()).is_some_and(|person| person.agent.is_guest())
        };
        // A judge never rates for a guest. Guests are asked last, since they may have left.
        let (guests, others): (Vec<_>, Vec<_>) = seats.chain(transcript).partition(is_guest);
        let guests = guests.into_iter().filter(|_| judging.is_none());
        others.into_iter().chain(guests).filter(|seat| !is_done(seat)).collect()
    }

    /// The `seq` of each rating that a model gave to another wording than that of `templates`.
    async fn ratings_outdated_by(
        &self,
        templates: &OwnTemplates,
        store: &Store,
    ) -> Result<BTreeSet<u32>, StoreError> {
        let mut reworded = store.reworded_ratings(&self.row.meeting_id).await?;
        let mut outdated = BTreeSet::new();
        for (seq, event) in (1..).zip(&self.events) {
            let Body::Rated { rating, .. } = &event.body else { continue };
            let by_a_judge = match rating.source {
                RatingSource::Judge => true,
                RatingSource::OwnModel => false,
                RatingSource::Utility | RatingSource::Human | RatingSource::Remote => continue,
                _ => continue,
            };
            let stored = || self.scenario.prompts.rating_hash(by_a_judge);
            if reworded.remove(&seq).unwrap_or_else(stored) != templates.rating_hash(by_a_judge) {
                outdated.insert(seq);
            }
        }
        Ok(outdated)
    }
}

impl Planned {
    pub(crate) fn raters(&self, record: &Record) -> Vec<SeatId> {
        record.raters(&self.setup.scenario, self.judging.as_deref())
    }

    /// Identifies the templates that it asks for ratings with, if they are not the stored setup's.
    pub(crate) fn reworded_rating_hash(&self) -> Option<String> {
        let by_a_judge = self.judging.as_ref().is_some_and(|one| one.judging.model.is_some());
        let stored = self.setup.as_stored();
        let used = &self.setup.scenario.prompts;
        let stored = &stored.scenario.prompts;
        (used != stored).then(|| used.rating_hash(by_a_judge))
    }

    /// A stored meeting, to be rated with the templates that `folder` has now.
    async fn to_rate(
        record: &Record,
        judging: &Judging,
        rubric: &[Arc<Question>],
        folder: Option<&Path>,
        store: &Store,
    ) -> Result<Self, RunError> {
        let mut planned = Self::stored(record);
        let mut outdated = BTreeSet::new();
        if let Some(folder) = folder {
            let prompts =
                record.scenario.prompts.with_ratings_from(folder).map_err(Problems::from)?;
            outdated = record.ratings_outdated_by(&prompts, store).await?;
            if prompts != record.scenario.prompts {
                let setup = Setup::new(Arc::new(record.scenario.with_templates(prompts)));
                setup.store_as(Some(planned.setup));
                planned.setup = setup;
            }
        }
        planned.judging =
            Some(Arc::new(Rerating { judging: judging.clone(), outdated, rubric: rubric.into() }));
        Ok(planned)
    }
}

impl Plan {
    /// Plans the ratings that the meetings with these ids still lack. Any unique start of an id
    /// will do.
    ///
    /// The rating templates are read again from the folder that a meeting was run with. A rating
    /// that was asked for with another text of them counts as lacking.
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
        let judging = Judging { model, ..judging.clone() };
        let rubric = judging.rubric.as_deref().map(scenario::read_rubric).transpose()?;
        let rubric = rubric.unwrap_or_default();
        let mut has_a_model = judging.model.is_some();
        let mut groups = Vec::new();
        let mut missing_folders = BTreeSet::<PathBuf>::new();
        for id in ids {
            let record = Record::load(store, id).await?;
            if record.row.status != Status::Finished {
                return Err(refuse(
                    &record.row.meeting_id,
                    "has not finished; `tourmeet resume` carries it on",
                )
                .into());
            }
            // The seats' answers to the one would replace their answers to the other.
            let is_taken = |new: &&Arc<Question>| {
                record.scenario.questions.iter().any(|own| own.id == new.id && own != *new)
            };
            if let Some(question) = rubric.iter().find(is_taken).filter(|_| judging.model.is_none())
            {
                let why = format!(
                    "has the id {}, as a question of the scenario has; give it another",
                    question.id
                );
                return Err(refuse("--rubric", &why).into());
            }
            let mut folder = store.template_folder(&record.row.meeting_id).await?;
            missing_folders.extend(folder.take_if(|folder| !folder.is_dir()));
            let planned =
                Planned::to_rate(&record, &judging, &rubric, folder.as_deref(), store).await?;
            has_a_model |= record.scenario.models().next().is_some();
            if planned.lacks_replies(&record) {
                groups.push(Group::Single(planned));
            }
        }
        if !rubric.is_empty() && !ids.is_empty() && !has_a_model {
            let why = "no model played a seat in these meetings, so none can answer; name a judge with --model";
            return Err(refuse("--rubric", why).into());
        }
        let notice = |folder: PathBuf| {
            let why = "is no longer there, so the templates stored with its meetings are used";
            Problem::of(folder.display(), why)
        };
        let mut command = serde_json::json!([judging.model, judging.transcripts, ids]);
        if !rubric.is_empty() {
            command = serde_json::json!([command, rubric]);
        }
        Ok(Self {
            command_key: Some(scenario::id(&command)),
            notices: missing_folders.into_iter().map(notice).collect(),
            ..Self::of(groups)
        })
    }
}
