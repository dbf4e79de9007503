//! The versions that shaped a report's meetings, and warnings where they are mixed.

use std::collections::{BTreeMap, BTreeSet};

use polars::prelude::DataFrame;
use polars_lazy::prelude::{col, len};
use serde::Serialize;

use crate::Result;
use crate::aggregate::{numbers, texts};
use crate::database::Database;
use crate::grouping::Grouping;
use crate::outcomes::Outcomes;

/// One version of one part, and the conditions that have meetings of it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Version {
    /// `engine`, `checker`, `rules`, `prompts`, `served_model` or `fingerprint`.
    pub part: String,
    /// For `served_model` and `fingerprint`, the model that was asked for.
    pub model: Option<String>,
    /// The part's digest, or the name or fingerprint that the server reported.
    pub version: String,
    /// The labels of the conditions that have meetings of this version.
    pub conditions: Vec<String>,
    /// Whether the report also has another version of this part.
    pub mixed: bool,
}

const MIXED_PROGRAMS: &str = "These meetings were held by different versions of the prompts, the \
    rule-based seats, the checker or the engine, so a difference may come from the version. See the \
    table of mixed versions.";
const MIXED_MODELS: &str = "A server reported different versions of one model, by name or by \
    fingerprint, so a difference may come from the version. See the table of mixed versions.";
const MIXED_TEMPLATES: &str = "These meetings were held with different versions of your prompt \
    templates, so a difference may come from the wording.";
const MIXED_CATALOGUES: &str = "One scenario was held with different versions of its catalogue, so \
    a difference may come from the places.";

/// The meetings that should share their catalogue and templates. In an experiment, those are the
/// meetings of one scenario whose factors differ only in the model. A catalogue or a template that
/// is itself a factor therefore causes no warning.
const PEERS_IN_AN_EXPERIMENT: &str = "
    SELECT setup_id, meeting_id, condition, unit || coalesce(
               (SELECT group_concat(name || '=' || value ORDER BY name) FROM factors
                WHERE experiment = ?1 AND condition = e.condition AND name != 'model'), '') AS scenario
    FROM experiment_meetings e CROSS JOIN meetings USING (meeting_id)
    WHERE experiment = ?1 AND status = 'finished'
      AND (SELECT count(DISTINCT value) FROM factors WHERE experiment = ?1 AND name = 'model') > 1
    GROUP BY condition, unit, setup_id";

/// Elsewhere a scenario is known by its title and its people, since its id changes with its catalogue.
const PEERS_ELSEWHERE: &str = "
    SELECT setup_id, meeting_id, title || (SELECT group_concat(name ORDER BY name) FROM participants
                                           WHERE meeting_id = m.meeting_id) AS scenario
    FROM chosen CROSS JOIN meetings m USING (meeting_id) WHERE ?1 = ''
    GROUP BY setup_id";

/// The conditions that have each version, by the part and the model that it is a version of.
type ByPart = BTreeMap<(String, String), BTreeMap<String, BTreeSet<String>>>;

/// Adds the versions in the columns `parts`. If `rows` has a column `model`, they are that model's.
fn add_versions(
    by_part: &mut ByPart,
    rows: &DataFrame,
    parts: &[&str],
    grouping: &Grouping,
) -> Result<()> {
    let of_model = rows.schema().contains("model").then_some("model");
    let keys: Vec<_> = parts.iter().copied().chain(of_model).chain(["cell"]).map(col).collect();
    let found = grouping.of_meetings(rows).rows.group_by(keys).agg([len()]).collect()?;
    let cells = numbers(&found, "cell")?;
    let models = of_model.map(|column| texts(&found, column)).transpose()?;
    for part in parts {
        for (at, version) in
            texts(&found, part)?.into_iter().enumerate().filter(|(_, one)| !one.is_empty())
        {
            let model = models.as_ref().map_or("", |models| models[at]);
            let versions = by_part.entry(((*part).into(), model.into())).or_default();
            versions
                .entry(version.into())
                .or_default()
                .insert(grouping.cells[cells[at] as usize].label.clone());
        }
    }
    Ok(())
}

pub(super) fn read(outcomes: &Outcomes, grouping: &Grouping) -> Result<Vec<Version>> {
    let mut by_part = ByPart::new();
    add_versions(
        &mut by_part,
        &outcomes.versions,
        &["engine", "checker", "rules", "prompts"],
        grouping,
    )?;
    add_versions(
        &mut by_part,
        &outcomes.served_models,
        &["served_model", "fingerprint"],
        grouping,
    )?;
    let mut all = Vec::new();
    for ((part, model), versions) in by_part {
        let mixed = versions.len() > 1;
        let model = Some(model).filter(|model| !model.is_empty());
        all.extend(versions.into_iter().map(|(version, conditions)| Version {
            part: part.clone(),
            model: model.clone(),
            version,
            conditions: conditions.into_iter().collect(),
            mixed,
        }));
    }
    Ok(all)
}

pub(super) fn warnings(
    database: &Database,
    versions: &[Version],
    experiment: Option<&str>,
) -> Result<Vec<&'static str>> {
    let is_mixed = |of_a_model: bool| {
        versions.iter().any(|version| version.mixed && version.model.is_some() == of_a_model)
    };
    let peers = if experiment.is_some() { PEERS_IN_AN_EXPERIMENT } else { PEERS_ELSEWHERE };
    // Outside an experiment nothing says that templates were meant to differ, even between scenarios.
    let template_peers = if experiment.is_some() { "scenario" } else { "1 = 1" };
    let query = format!(
        "WITH peers AS MATERIALIZED ({peers})
         SELECT EXISTS (SELECT 1 FROM peers CROSS JOIN setups USING (setup_id)
                        WHERE EXISTS (SELECT 1 FROM participants WHERE meeting_id = peers.meeting_id AND model NOTNULL)
                        GROUP BY {template_peers}
                        HAVING count(DISTINCT {SHAPING_TEMPLATES}) > 1) AS templates,
                EXISTS (SELECT 1 FROM peers CROSS JOIN setups USING (setup_id)
                        WHERE scenario IN (SELECT scenario FROM peers GROUP BY 1 HAVING count(*) > 1)
                        GROUP BY scenario
                        HAVING count(DISTINCT coalesce(definition -> '$.constraints.places.places', '')) > 1) AS catalogues"
    );
    let (templates, catalogues) =
        database.0.query_row(&query, [experiment.unwrap_or_default()], |row| row.try_into())?;
    let warnings = [
        (is_mixed(false), MIXED_PROGRAMS),
        (is_mixed(true), MIXED_MODELS),
        (templates, MIXED_TEMPLATES),
        (catalogues, MIXED_CATALOGUES),
    ];
    Ok(warnings.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect())
}

/// The user's own templates, without those that are used only before or after a meeting.
const SHAPING_TEMPLATES: &str = r#"json_remove(definition -> '$.prompts', '$."judge.j2"',
    '$."rate.j2"', '$."question.j2"', '$."answer_form.j2"', '$."rubric.j2"', '$."write_persona.j2"', '$."write_profile.j2"', '$."write_scenario.j2"')"#;
