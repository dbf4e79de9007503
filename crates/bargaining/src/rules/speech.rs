//! Building up what a rule-based seat says.

use tourmeet_core::Speech;

/// Adds a sentence to a message, with a space before it unless it is the first.
pub(super) fn append_sentence(speech: &mut Speech, sentence: &str) {
    if !speech.message.is_empty() {
        speech.message.push(' ');
    }
    speech.message.push_str(sentence);
}
