//! How much model seats repeat each other's words.

use std::collections::BTreeMap;

use tourmeet_core::names;

use crate::Result;
use crate::frame::Frame;
use crate::stats::{Observation, Sample};

/// Shorter runs of words, such as the names of places, are shared without anyone being copied.
const WORDS_IN_A_RUN: usize = 4;

/// For each meeting, the share of the runs of words in its models' speeches that another participant
/// had already said. `speeches` is in the order in which they were made.
pub(super) fn echo(speeches: &Frame) -> Result<Sample> {
    let speakers = speeches.texts("speaker")?;
    let messages = speeches.texts("message")?;
    let by_a_model = speeches.sample("is_by_a_model")?.0;
    let rows: Vec<_> = by_a_model.iter().zip(speakers.iter().zip(&messages)).collect();
    let of_meeting = |rows: &[(&Observation, (&String, &String))]| {
        let said = rows
            .iter()
            .map(|(row, (speaker, message))| (speaker.as_str(), message.as_str(), row.value > 0.0));
        let Observation { scenario, meeting, .. } = *rows[0].0;
        Some(Observation { scenario, meeting, value: echoed_share(said)? })
    };
    Ok(Sample(rows.chunk_by(|a, b| a.0.meeting == b.0.meeting).filter_map(of_meeting).collect()))
}

/// Each speech is its speaker, its words and whether it counts.
fn echoed_share<'a>(speeches: impl Iterator<Item = (&'a str, &'a str, bool)>) -> Option<f64> {
    let mut first_speakers: BTreeMap<String, &str> = BTreeMap::new();
    let mut runs = 0_u32;
    let mut echoed = 0_u32;
    for (speaker, message, counts) in speeches {
        let words: Vec<String> = message.split_whitespace().map(names::squash).collect();
        for run in words.windows(WORDS_IN_A_RUN) {
            let is_anothers = *first_speakers.entry(run.join(" ")).or_insert(speaker) != speaker;
            runs += u32::from(counts);
            echoed += u32::from(counts && is_anothers);
        }
    }
    (runs > 0).then(|| f64::from(echoed) / f64::from(runs))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_models_repetition_of_another_speaker_counts() {
        let speeches = [
            ("Ana", "The lake is lovely, and cheap", true),
            ("Ana", "The lake is lovely!", true),
            ("Ben", "Yes: the lake is lovely.", true),
            ("Rules", "The lake is lovely, and cheap", false),
        ];
        assert_eq!(super::echoed_share(speeches.into_iter()), Some(1.0 / 6.0));
        assert_eq!(super::echoed_share(speeches[3..].iter().copied()), None);
    }
}
