//! The tables of answers, private ballots and recommendations.

use serde_json::json;
use tourmeet_core::{AnswerValue, Asked, Ballot, Fault, SeatId};

use super::Tables;

impl Tables<'_> {
    pub(super) fn answer(
        &mut self,
        seat: SeatId,
        asked: &Asked,
        answer: Option<&AnswerValue>,
        reason: &str,
    ) {
        let question = &asked.question;
        let (text, score) = match answer {
            Some(AnswerValue::Number(number)) => (Some(number.to_string()), Some(*number)),
            Some(AnswerValue::Text(text)) => (Some(text.clone()), None),
            None => (None, None),
        };
        let choices = (!question.choices.is_empty()).then(|| json!(question.choices).to_string());
        let form = match (question.scale, &choices) {
            (Some(_), _) => "scale",
            (None, Some(_)) => "choices",
            (None, None) => "text",
        };
        add!(
            self,
            Answer {
                question: question.id,
                participant: seat.is_participant().then(|| self.meeting.name(seat)),
                source: asked.source.name(),
                model: asked.model,
                asked: question.when.name(),
                text: question.text,
                form: form,
                lowest: question.scale.map(|(lowest, _)| lowest),
                highest: question.scale.map(|(_, highest)| highest),
                choices: choices,
                answer: text,
                score: score,
                reason: reason,
                event_seq: self.seq
            }
        )
    }

    pub(super) fn private_ballot(
        &mut self,
        seat: SeatId,
        number: u32,
        ballot: Ballot,
        message: &str,
    ) {
        add!(
            self,
            PrivateBallot {
                proposal_id: self.meeting.proposal_id(number),
                voter: self.meeting.name(seat),
                vote: ballot.name(),
                score: ballot.score(),
                message: message,
                event_seq: self.seq
            }
        )
    }

    /// Notes, beside each private ballot, how the earlier voters had voted. `ballots` is in order.
    pub(super) fn earlier_ballots(&mut self, id: &str, ballots: &[(SeatId, Ballot)]) {
        let mut heard: Vec<f64> = Vec::new();
        for (seat, ballot) in ballots {
            if !heard.is_empty() {
                let mean = heard.iter().sum::<f64>() / heard.len() as f64;
                let voter = self.meeting.name(*seat);
                add!(self, EarlierBallots { proposal_id: id, voter: voter, earlier_mean: mean });
            }
            heard.extend(match ballot {
                Ballot::Accept => Some(1.0),
                Ballot::Reject => Some(0.0),
                Ballot::Score(score) => Some(f64::from(*score)),
                Ballot::Abstain => None,
            });
        }
    }

    pub(super) fn recommendation(&mut self, fault: Option<&Fault>) {
        add!(
            self,
            Recommendation {
                recommender: self.meeting.recommender.as_deref().unwrap_or_default(),
                valid: fault.is_none(),
                error: fault.map(|fault| &fault.message),
                event_seq: self.seq
            }
        );
        for (position, violation) in
            (1..).zip(fault.into_iter().flat_map(|fault| &fault.violations))
        {
            add!(
                self,
                RecommendationViolation {
                    position: position,
                    code: violation.code,
                    stop: violation.stop,
                    message: violation.message
                }
            );
        }
    }
}
