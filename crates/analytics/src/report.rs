//! Every metric for each condition, the effects of the factors, and what a reader must know of them.

mod agreement;
mod answers;
mod condition;
mod design;
mod echo;
mod effects;
mod findings;
mod labels;
mod methods;
mod metrics;
mod observed;
mod sources;
mod trace;
mod versions;
mod warnings;

use serde::Serialize;
use tourmeet_store::Store;

pub use agreement::Agreement;
pub use answers::Answers;
pub use condition::Condition;
pub(crate) use effects::EffectKind;
pub use effects::{Comparison, Effect};
pub use labels::LabelledPeople;
pub(crate) use metrics::MetricName;
pub use observed::AgainstPeople;
pub(crate) use observed::SOURCES;
pub use trace::Origin;
pub use versions::Version;

use crate::{Result, Selection};
use design::Design;
use sources::Sources;

/// The metrics of some meetings, by condition, and the differences between the conditions.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The title of the experiment or the meeting, or else "All meetings".
    pub title: String,
    /// The name of the experiment, if the report is on one.
    pub experiment: Option<String>,
    /// The largest effects, each as a sentence.
    pub findings: Vec<String>,
    /// The factors that the report could be grouped by.
    pub factors: Vec<String>,
    /// Reasons why the conditions are less comparable than they look.
    pub warnings: Vec<String>,
    /// The versions of the program's parts and of the models that shaped the finished meetings.
    pub versions: Vec<Version>,
    /// The metrics of each condition.
    pub conditions: Vec<Condition>,
    /// The main effects of the factors, and their interactions.
    pub effects: Vec<Effect>,
    /// Each person's metrics by condition and by their label, if anyone has one.
    pub by_label: Vec<LabelledPeople>,
    /// The differences between labels, and each factor's effect on the people of each label.
    pub label_effects: Vec<Effect>,
    /// The differences between conditions in the main metrics.
    pub comparisons: Vec<Comparison>,
    /// How much more often each later seat's proposals were adopted than the first seat's.
    pub seat_comparisons: Vec<Comparison>,
    /// The simulation and some baselines beside what real people did, where scenarios say that.
    pub against_people: Vec<AgainstPeople>,
    /// How closely each judge agrees with people, where both rated the same meetings.
    pub judge_agreement: Vec<Agreement>,
    /// Whose ratings of satisfaction are used: `own`, `latest`, or a judge's model.
    pub rated_by: String,
    /// The judge whose ratings of the transcripts are used.
    pub transcript_judge: Option<String>,
    /// How the figures were worked out, and from which versions and seeds, as paragraphs.
    pub methods: Vec<String>,
    /// The judges whose ratings could be used instead.
    #[serde(skip)]
    #[doc(hidden)]
    pub judges: Vec<String>,
    /// How many of the factors that it is grouped by have several levels.
    #[serde(skip)]
    pub(crate) varied_factors: usize,
    #[serde(skip)]
    pub(crate) has_own_reference: bool,
}

impl Report {
    /// Makes a report, even while a run is writing to the database.
    pub async fn of(store: &Store, selection: &Selection) -> Result<Self> {
        let lacks_shards = !store.missing_shards().await?.is_empty();
        let mut report = Sources::read(store, selection, Self::from_sources).await?;
        if lacks_shards {
            report.warnings.insert(0, warnings::MISSING_SHARDS.into());
        }
        Ok(report)
    }

    fn from_sources(sources: &Sources) -> Result<Self> {
        let Sources { selection, listing, factors, outcomes, raters, grouping, labelled, .. } =
            *sources;
        let shown = sources.shown();
        let references = design::references(labelled.unwrap_or(grouping), selection)?;
        let design = |grouping| Design::new(grouping, &references, raters);
        // These come first, so that their samples are not in memory together with the compared ones.
        let conditions = condition::all(sources, shown)?;
        let seat_comparisons = effects::between_seats(outcomes, grouping)?;
        let compared = metrics::compared(outcomes, grouping)?;
        let mut report = Self {
            title: listing.title.clone(),
            experiment: listing.experiment.clone(),
            factors: factors.known.clone(),
            versions: versions::read(outcomes, shown)?,
            conditions,
            effects: effects::of_factors(&design(grouping), &compared),
            comparisons: if shown.by_label {
                effects::between_conditions(&design(shown), &metrics::compared(outcomes, shown)?)
            } else {
                effects::between_conditions(&design(grouping), &compared)
            },
            seat_comparisons,
            against_people: observed::all(sources, grouping)?,
            judge_agreement: agreement::of_judges(outcomes, raters)?,
            rated_by: raters.of_satisfaction.clone(),
            transcript_judge: raters.of_transcripts.clone(),
            judges: raters.judges.clone(),
            varied_factors: shown.factors.iter().filter(|factor| factor.levels.len() > 1).count(),
            has_own_reference: !selection.reference.is_empty(),
            ..Self::default()
        };
        if let Some(labelled) = labelled {
            let of_people = metrics::of_people(outcomes, labelled)?;
            report.by_label = labels::people(outcomes, labelled)?;
            report.label_effects = effects::of_labels(&design(labelled), &of_people);
        }
        report.warnings = warnings::all(&report, sources)?;
        report.findings = findings::of(&report);
        report.methods = methods::of(&report, sources)?;
        Ok(report)
    }
}
