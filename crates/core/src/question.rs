//! A researcher's own questions, and their answers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{RatingSource, named_enum};

named_enum! {
    /// How much of a meeting is known to whoever answers a question.
    #[derive(Default)]
    pub enum When: "a time to ask" {
        /// Nobody has spoken yet.
        Before = "before",
        /// The meeting has ended.
        #[default]
        After = "after",
    }
}

/// A question that is answered in private, and has no part in the meeting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Its name in tables and reports.
    pub id: String,
    /// The words that are put to a seat or a judge.
    pub text: String,
    /// The lowest and the highest answer, if it is answered with a whole number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scale: Option<(i32, i32)>,
    /// The answers to choose among. With neither these nor a scale, the answer is free text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    /// Whether it is asked before or after the meeting.
    pub when: When,
}

/// The answer to a [`Question`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AnswerValue {
    /// A point on its scale.
    Number(i32),
    /// One of its choices, or free text.
    Text(String),
}

impl Question {
    /// What an answer must be, as words that follow "must be".
    pub fn form(&self) -> String {
        match (self.scale, self.choices.as_slice()) {
            (Some((lowest, highest)), _) => format!("a whole number from {lowest} to {highest}"),
            (None, []) => "a few words of your own".into(),
            (None, choices) => format!("one of \"{}\"", choices.join("\", \"")),
        }
    }

    /// Whether `value` has the form that this question asks for.
    pub fn admits(&self, value: &AnswerValue) -> bool {
        match (value, self.scale) {
            (AnswerValue::Number(number), Some((lowest, highest))) => {
                (lowest..=highest).contains(number)
            }
            (AnswerValue::Text(text), None) => {
                !text.is_empty() && (self.choices.is_empty() || self.choices.contains(text))
            }
            (AnswerValue::Number(_), None) | (AnswerValue::Text(_), Some(_)) => false,
        }
    }
}

/// A question, with the model that it is put to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Asked {
    /// The question, as it was worded then.
    pub question: Arc<Question>,
    /// Whether a seat's own model answers, or a judge.
    pub source: RatingSource,
    /// That model's name.
    pub model: String,
}

impl Asked {
    #[doc(hidden)]
    pub fn new(question: Arc<Question>, source: RatingSource, model: String) -> Self {
        Self { question, source, model }
    }
}
