//! Keeps people's names from the models, under `anonymous = "speakers"`.
//!
//! Names are replaced in the finished prompt, so that no template and no speech can let one through.
//! They are put back into the reply before it is read, so that the log has the real ones.

use std::sync::Arc;

use serde_json::Value;
use tourmeet_core::chat::{ChatRequest, Completion};
use tourmeet_core::{Seed, names};

use super::history::quote;

/// The name by which the models know each participant.
pub struct Pseudonyms {
    hiding: Vec<(String, String)>,
    restoring: Vec<(String, String)>,
}

impl Pseudonyms {
    /// Numbers `people` in an order that is drawn from `seed`. `things` are the names of the places
    /// or options, which stay as they are even if a person's name is a part of them.
    pub fn new<'a>(people: Vec<&str>, things: impl Iterator<Item = &'a str>, seed: Seed) -> Self {
        let people = seed.derive("pseudonyms", 0_u8).dice().shuffled(people);
        let numbered = || (1..).map(|number| format!("Person {number}")).zip(&people);
        // A person's whole name comes first, so that it wins over the same word in another's name.
        let mut hiding: Vec<(String, String)> = Vec::new();
        for words in [1, usize::MAX] {
            for (pseudonym, name) in numbered() {
                let forms = names::forms_of(name).take(words);
                let spellings = forms.flat_map(|form| [form.to_owned(), escaped(form)]);
                hiding.extend(spellings.map(|spelling| (spelling, pseudonym.clone())));
            }
        }
        hiding.dedup();
        let has_a_name = |thing: &&str| hiding.iter().any(|(name, _)| thing.contains(name));
        let kept: Vec<_> =
            things.filter(has_a_name).map(|thing| (thing.into(), thing.into())).collect();
        hiding.extend(kept);
        let restoring = numbered().map(|(pseudonym, name)| (pseudonym, escaped(name))).collect();
        Self { hiding, restoring }
    }

    pub(super) fn hide_in(&self, prompt: &mut ChatRequest) {
        let parts = prompt.messages.iter_mut().flat_map(|message| &mut message.parts);
        for text in parts.chain([&mut prompt.system]) {
            *text = Arc::from(names::replace_words(text, &self.hiding));
        }
        self.hide_in_choices(&mut prompt.schema);
    }

    /// A schema names people only where it lists the choices for a value.
    fn hide_in_choices(&self, schema: &mut Value) {
        let Value::Object(entries) = schema else { return };
        for (key, value) in entries {
            let choices = value.as_array_mut().filter(|_| key == "enum");
            for choice in choices.into_iter().flatten() {
                if let Value::String(text) = choice {
                    *text = names::replace_words(text, &self.hiding);
                }
            }
            self.hide_in_choices(value);
        }
    }

    pub(super) fn restore_in(&self, reply: &mut Completion) {
        reply.text = names::replace_words(&reply.text, &self.restoring);
    }
}

/// A name as it is written inside a JSON string.
fn escaped(name: &str) -> String {
    let quoted = quote(name);
    quoted[1..quoted.len() - 1].to_owned()
}
