//! How one of the researcher's questions is put to a model, and how its answer is read.

use serde_json::{Value, json};
use tourmeet_core::chat::Completion;
use tourmeet_core::{AnswerValue, Fault, Question, Reply, When, names};

use super::extract::{object_with, text_of};
use super::schema::{object, one_of, text};

/// A scale with more points than this is not listed in the schema, since providers limit such lists.
const MOST_LISTED_POINTS: i32 = 101;

fn is_free_text(question: &Question) -> bool {
    question.scale.is_none() && question.choices.is_empty()
}

/// Adds what the templates need to know of a question.
pub(super) fn add_values(question: &Question, values: &mut Value) {
    values["question"] = json!(question.text);
    values["form"] = json!(question.form());
    values["is_free_text"] = json!(is_free_text(question));
    values["is_before"] = json!(question.when == When::Before);
}

pub(super) fn schema(question: &Question, most_characters: u32, narrowed: bool) -> Value {
    let words = text(most_characters, narrowed);
    let answer = match question.scale {
        _ if is_free_text(question) => return object(vec![("answer", words)]),
        Some((lowest, highest)) if highest - lowest < MOST_LISTED_POINTS => {
            json!({"type": "integer", "enum": (lowest..=highest).collect::<Value>()})
        }
        Some(_) => json!({"type": "integer"}),
        None => one_of(question.choices.iter().map(String::as_str)),
    };
    object(vec![("reason", words), ("answer", answer)])
}

/// An answer that fits neither the scale nor the choices stays as text, which the engine refuses. So
/// no answer is ever rounded or guessed.
pub(super) fn read<P>(question: &Question, completion: &Completion) -> Result<Reply<P>, Fault> {
    let reply = object_with(completion, "answer")?;
    let typed = text_of(&reply, "answer");
    let number = question.scale.and_then(|_| typed.trim_end_matches(".0").parse().ok());
    let choice = question.choices.iter().find(|one| names::plain(one) == names::plain(&typed));
    let answer = match (number, choice) {
        (Some(number), _) => AnswerValue::Number(number),
        (None, Some(choice)) => AnswerValue::Text(choice.clone()),
        (None, None) => AnswerValue::Text(typed),
    };
    Ok(Reply::AnswerQuestion(answer, text_of(&reply, "reason")))
}
