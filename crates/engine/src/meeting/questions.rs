//! Putting a researcher's questions to the seats or to a judge. No answer enters the history.

use tourmeet_core::{AnswerValue, Asked, Body, Phase, Proposal, Request, SeatId, Task, When};

use super::Meeting;

impl<P: Proposal> Meeting<P> {
    /// Sets who is to be asked what, one after another. A `before` question that comes too late is
    /// asked after the end, of a seat that is shown nothing of the meeting.
    pub fn ask_questions(&mut self, questions: Vec<(SeatId, Asked)>) {
        self.questions = questions;
    }

    /// Whether anything has happened but the asking of questions.
    pub fn has_begun(&self) -> bool {
        let is_recommended =
            self.rules.protocol.has_recommender() && !self.opening.awaits_recommendation;
        self.turns > 0 || is_recommended
    }

    pub(super) fn next_question(&self) -> Option<&(SeatId, Asked)> {
        self.questions.iter().find(|(_, asked)| {
            self.ended.is_some() || (asked.question.when == When::Before && !self.has_begun())
        })
    }

    pub(super) fn question_request(&self) -> Option<Request> {
        let (seat, asked) = self.next_question()?;
        let task = Task::Question { question: asked.question.clone() };
        let request = self.request_between_turns(*seat, Phase::Conversation, task);
        Some(Request { step: self.failed_ratings, ..request })
    }

    /// The event that settles the question which is being asked.
    pub(super) fn questioned(
        &self,
        answer: Option<AnswerValue>,
        reason: String,
    ) -> Option<Body<P>> {
        let (seat, asked) = self.next_question()?.clone();
        Some(Body::Questioned { seat, asked: asked.into(), answer, reason })
    }
}
