//! Which of the researcher's questions a meeting has yet to put, and to whom.

use std::sync::Arc;

use serde_json::json;
use tourmeet_core::{Asked, Body, Question, RatingSource, SeatId};
use tourmeet_scenario::without_server;
use tourmeet_store::{Store, StoreError};

use super::{Group, Planned};
use crate::{Plan, Record};

impl Planned {
    /// A question that has been edited is put again. One that got no valid answer is put again only
    /// by `judge`.
    pub(crate) fn open_questions(&self, record: &Record) -> Vec<(SeatId, Asked)> {
        let is_settled = |(seat, asked): &(SeatId, Asked)| {
            let latest = record.events.iter().rev().find_map(|event| {
                let Body::Questioned { seat: who, asked: then, answer, .. } = &event.body else {
                    return None;
                };
                let is_same = who == seat
                    && then.model == asked.model
                    && then.question.id == asked.question.id;
                is_same.then_some((then, answer))
            });
            latest.is_some_and(|(then, answer)| {
                then.question == asked.question && (answer.is_some() || self.judging.is_none())
            })
        };
        let mut questions = self.all_questions();
        questions.retain(|question| !is_settled(question));
        questions
    }

    fn all_questions(&self) -> Vec<(SeatId, Asked)> {
        let scenario = &self.setup.scenario;
        let rubric = self.judging.as_ref().map_or(&[][..], |rerating| &rerating.rubric);
        if let Some(judge) = self.judging.as_ref().and_then(|one| one.judging.model.as_deref()) {
            let put = |question: &Arc<Question>| {
                (
                    SeatId::JUDGE,
                    Asked::new(question.clone(), RatingSource::Judge, without_server(judge)),
                )
            };
            return rubric.iter().map(put).collect();
        }
        let questions = if rubric.is_empty() { &scenario.questions } else { rubric };
        let mut all = Vec::new();
        for (seat, person) in SeatId::all(scenario.participants.len()).zip(&scenario.participants) {
            let Some(model) = person.model() else { continue };
            for question in questions {
                all.push((
                    seat,
                    Asked::new(question.clone(), RatingSource::OwnModel, model.clone()),
                ));
            }
        }
        all
    }

    /// Whether a meeting that has ended still lacks a rating or an answer.
    pub(crate) fn lacks_replies(&self, record: &Record) -> bool {
        !self.raters(record).is_empty() || !self.open_questions(record).is_empty()
    }
}

impl Plan {
    /// Labels and questions are in no id, so the meetings that are stored already are given the
    /// ones that the file has now.
    pub(crate) async fn update_labels_and_questions(
        &self,
        store: &Store,
    ) -> Result<(), StoreError> {
        let annotation = |group: &Group| {
            let scenario = group.scenario();
            let has_any = !(scenario.labels.is_empty() && scenario.questions.is_empty());
            (has_any && !group.is_judging()).then(|| {
                json!([group.setup().as_stored().setup_id, scenario.labels, scenario.questions])
            })
        };
        store.annotate(self.groups.iter().filter_map(annotation).collect()).await
    }
}
