//! How much model seats repeat each other's words.

use std::collections::BTreeMap;

use polars_lazy::prelude::{IntoLazy, col, len};
use tourmeet_core::names;

use super::Sources;
use crate::Result;
use crate::aggregate::{JoinOn, numbers, sorted};
use crate::grouping::Grouping;
use crate::stats::Sample;

/// Shorter runs of words, such as the names of places, are shared without anyone being copied.
const WORDS_IN_A_RUN: usize = 4;
/// Reading every speech of a large study would take longer than the rest of its report.
const MOST_MEETINGS_OF_A_CONDITION: usize = 1_000;

const SPEECHES: &str = "
    SELECT speaker, message, agent IN ('llm', 'hybrid')
    FROM chosen CROSS JOIN action_log USING (meeting_id)
         CROSS JOIN participants p ON p.meeting_id = chosen.meeting_id AND p.name = speaker
    WHERE meeting = ? AND message != '' AND action NOT IN ('search', 'reflect')
      AND end_reason != 'no_discussion' ORDER BY event_seq";

/// For each condition, and each of its meetings in which a model spoke: the share of the runs of words
/// in the models' speeches that another participant had already said.
pub(super) fn samples(sources: &Sources, grouping: &Grouping) -> Result<Vec<Sample>> {
    let with_speeches = sources.outcomes.context.clone().lazy().group_by(["meeting"]).agg([len()]);
    let members = grouping.members.clone().lazy().inner_join_on(with_speeches, &["meeting"]);
    let members =
        sorted(members.select([col("meeting"), col("cluster")]), &["meeting"]).collect()?;
    let mut observations = vec![Vec::new(); grouping.cells.len()];
    for (meeting, cluster) in
        numbers(&members, "meeting")?.into_iter().zip(numbers(&members, "cluster")?)
    {
        let cluster = &grouping.clusters[cluster as usize];
        if observations[cluster.cell].len() < MOST_MEETINGS_OF_A_CONDITION {
            let speeches: Vec<(String, String, bool)> =
                sources.database.rows(SPEECHES, [meeting as i32], |row| row.try_into())?;
            let speeches =
                speeches.iter().map(|(speaker, words, counts)| (&**speaker, &**words, *counts));
            observations[cluster.cell]
                .extend(echoed_share(speeches).map(|share| (cluster.unit, share)));
        }
    }
    Ok(observations.into_iter().map(Sample::of).collect())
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
