//! What a run would do, without doing it.

use std::collections::BTreeSet;
use std::time::Duration;

use tourmeet_core::chat::ChatRequest;
use tourmeet_core::{Cause, Fault, Findings, Outcome, Reply, SeatId};
use tourmeet_engine::Need;
use tourmeet_scenario::Baseline;
use tourmeet_store::{Status, Store};

use super::Planned;
use super::estimate::Length;
use crate::driver::take;
use crate::playback::{Playback, Played};
use crate::{Config, Estimate, Plan, Problem, Problems, RunError};

/// What running a plan would do and cost. [`Plan::preview`] makes one.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Preview {
    /// Each scenario's title, its number of meetings, and how many of those are finished.
    pub scenarios: Vec<(String, u32, u32)>,
    /// An experiment's conditions, each with its number of meetings.
    pub conditions: Vec<(String, usize)>,
    /// The first request to a model, if any meeting would make one.
    pub first_prompt: Option<FirstPrompt>,
    /// The estimate for the unfinished meetings, if their groups soon agree.
    pub short: Estimate,
    /// The estimate for the same meetings, if they run to their turn limit.
    pub long: Estimate,
    /// The models that have no price, and that the estimates of cost therefore leave out.
    pub unpriced: BTreeSet<String>,
}

/// The first request that a plan would make, before it is fitted to its provider.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FirstPrompt {
    /// The participant whom the model would play.
    pub speaker: String,
    /// The model that would be asked.
    pub model: String,
    /// The prompt, its schema and its sampling settings.
    pub request: ChatRequest,
}

impl Plan {
    /// Shows what a run would do. It makes no request and writes nothing. With a `store`, the
    /// meetings that are finished there are left out of the estimates.
    pub async fn preview(
        &self,
        store: Option<&Store>,
        config: &Config,
    ) -> Result<Preview, RunError> {
        self.check_size()?;
        if let Some(store) = store {
            self.match_stored_setups(store).await?;
        }
        let conditions = self.experiment().map(|(_, conditions)| conditions).unwrap_or_default();
        let mut preview = Preview { conditions, ..Preview::default() };
        for group in self.groups.iter().filter(|group| group.count() > 0) {
            let scenario = group.scenario();
            let mut finished = 0;
            if let Some(store) = store {
                for planned in group.meetings() {
                    let row = store.row(&planned.id).await?;
                    finished += u32::from(row.is_some_and(|row| row.status == Status::Finished));
                }
            }
            preview.scenarios.push((scenario.title.clone(), group.count(), finished));
            let first = group.meetings().next().map(|planned| first_prompt(&planned)).transpose();
            let first = first.map_err(|why| Problems::from(Problem::of(&scenario.title, why)))?;
            let Some(first) = first.flatten() else { continue };
            let opening = first.request.estimated_tokens();
            let left = group.count() - finished;
            preview.short.add(scenario, Length::Short, opening, left, config);
            preview.long.add(scenario, Length::Long, opening, left, config);
            preview
                .unpriced
                .extend(scenario.models().filter(|m| config.price(m).is_none()).map(String::from));
            preview.first_prompt.get_or_insert(first);
        }
        Ok(preview)
    }
}

/// Lets the rule-based seats take their turns until a model would be asked, and returns that
/// prompt.
fn first_prompt(planned: &Planned) -> Result<Option<FirstPrompt>, String> {
    let scenario = &planned.setup.scenario;
    let mut playback = Playback::new(scenario, planned.root_seed)?;
    playback.table.catch_up(planned.fork.as_ref().map_or(&[], |fork| &fork.events));
    playback
        .table
        .meeting
        .ask_for_ratings((0..scenario.participants.len()).map(SeatId::from_index));
    while scenario.models().next().is_some() {
        playback.table.meeting.advance(Duration::ZERO);
        if let Some(why) = playback.table.meeting.rule_failure() {
            return Err(why.to_string());
        }
        match playback.table.meeting.needs().into_iter().next() {
            None => break,
            Some(Need::Search { turn, .. }) => {
                drop(playback.table.meeting.deliver(turn, Findings::default()))
            }
            // A dry run starts no program, so any plan stands in for the recommender's.
            Some(Need::Reply(request)) if request.seat == SeatId::RECOMMENDER => {
                let plan = scenario.baseline_plan(Baseline::Random, planned.root_seed);
                let none = Reply::Invalid(Fault::new(Cause::Declined, ""));
                drop(playback.table.meeting.submit(&request, plan.map_or(none, Reply::Propose)));
            }
            Some(Need::Reply(request)) => {
                let Some(Played { response, asked }) = playback.ask(&request, None) else { break };
                if let Some((model, prompt)) = asked {
                    return Ok(Some(FirstPrompt {
                        speaker: scenario.name(request.seat).into(),
                        model,
                        request: prompt,
                    }));
                }
                if let Outcome::Error(error) = response.outcome {
                    return Err(error.message);
                }
                take(&mut playback.table.meeting, &request, response);
            }
        }
    }
    Ok(None)
}
