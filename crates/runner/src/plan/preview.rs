//! What a run would do, without doing it.

use std::collections::BTreeSet;
use std::time::Duration;

use tourmeet_core::chat::ChatRequest;
use tourmeet_core::{Findings, Outcome};
use tourmeet_engine::Need;
use tourmeet_store::{Status, Store};

use super::Planned;
use super::estimate::Length;
use crate::driver::take;
use crate::playback::{Playback, Played};
use crate::{Config, Estimate, Plan, Problem, Problems, RunError};

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Preview {
    /// Each scenario's title, its number of meetings, and how many of those are finished.
    pub scenarios: Vec<(String, u32, u32)>,
    /// An experiment's, each with its number of meetings.
    pub conditions: Vec<(String, usize)>,
    pub first_prompt: Option<FirstPrompt>,
    /// For the meetings that are not finished: if they soon agree, and if they run to their limit.
    pub short: Estimate,
    pub long: Estimate,
    /// The models that the estimates of cost leave out.
    pub unpriced: BTreeSet<String>,
}

/// Before it is fitted to its provider.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FirstPrompt {
    pub speaker: String,
    pub model: String,
    pub request: ChatRequest,
}

impl Plan {
    /// Makes no request, and writes nothing.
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
            let (scenario, mut finished) = (group.scenario(), 0);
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
            let (opening, left) = (first.request.estimated_tokens(), group.count() - finished);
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

/// Rule-based seats take their turns until a model's comes.
fn first_prompt(planned: &Planned) -> Result<Option<FirstPrompt>, String> {
    let scenario = &planned.setup.scenario;
    let mut playback = Playback::new(scenario, planned.root_seed)?;
    playback.table.catch_up(planned.fork.as_ref().map_or(&[], |fork| &fork.events));
    while scenario.models().next().is_some() {
        playback.table.meeting.advance(Duration::ZERO);
        match playback.table.meeting.needs().into_iter().next() {
            None => break,
            Some(Need::Search { turn, .. }) => {
                drop(playback.table.meeting.deliver(turn, Findings::default()))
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
