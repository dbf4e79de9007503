//! The versions that shaped a report's meetings, and warnings where they are mixed.

use std::collections::BTreeMap;

use serde::Serialize;
use tourmeet_store::Store;

use crate::Result;
use crate::frame::Frame;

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

/// The version of the prompts counts only for a meeting that called a model, and that of the rules
/// only for one with profiles or a mediator.
const VERSIONS: &str = "
    WITH program AS MATERIALIZED (
        SELECT DISTINCT condition, engine, checker,
               iif(EXISTS (SELECT 1 FROM measures WHERE meeting_id = c.meeting_id)
                   OR EXISTS (SELECT 1 FROM deadlocks WHERE meeting_id = c.meeting_id), rules, NULL) AS rules,
               iif(EXISTS (SELECT 1 FROM model_calls WHERE meeting_id = c.meeting_id AND purpose != 'rating'),
                   prompts, NULL) AS prompts
        FROM chosen c CROSS JOIN versions USING (meeting_id) WHERE status = 'finished'),
    served AS MATERIALIZED (
        SELECT DISTINCT condition, model, served_model, fingerprint
        FROM chosen CROSS JOIN model_calls USING (meeting_id) WHERE status = 'finished')
    SELECT * FROM (
        SELECT 'engine' AS part, '' AS model, engine AS version, condition FROM program
        UNION SELECT 'checker', '', checker, condition FROM program
        UNION SELECT 'rules', '', rules, condition FROM program
        UNION SELECT 'prompts', '', prompts, condition FROM program
        UNION SELECT 'served_model', model, served_model, condition FROM served
        UNION SELECT 'fingerprint', model, fingerprint, condition FROM served)
    WHERE version NOTNULL ORDER BY 1, 2, 3, 4";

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
    FROM chosen CROSS JOIN meetings m USING (meeting_id) WHERE m.status = 'finished' AND ?1 = ''
    GROUP BY setup_id";

pub(super) async fn read(store: &Store) -> Result<Vec<Version>> {
    let rows = Frame::read(store, VERSIONS, &[]).await?;
    let parts = rows.texts("part")?.into_iter().zip(rows.texts("model")?);
    let found = parts.zip(rows.texts("version")?).zip(rows.texts("condition")?);
    let mut by_part: BTreeMap<_, BTreeMap<String, Vec<String>>> = BTreeMap::new();
    for ((part, version), condition) in found {
        by_part.entry(part).or_default().entry(version).or_default().push(condition);
    }
    let mut all = Vec::new();
    for ((part, model), versions) in by_part {
        let mixed = versions.len() > 1;
        let model = Some(model).filter(|model| !model.is_empty());
        all.extend(versions.into_iter().map(|(version, conditions)| Version {
            part: part.clone(),
            model: model.clone(),
            version,
            conditions,
            mixed,
        }));
    }
    Ok(all)
}

pub(super) async fn warnings(
    store: &Store,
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
    let own = Frame::read(store, &query, &[experiment.unwrap_or_default()]).await?;
    let warnings = [
        (is_mixed(false), MIXED_PROGRAMS),
        (is_mixed(true), MIXED_MODELS),
        (own.sum("templates")? > 0, MIXED_TEMPLATES),
        (own.sum("catalogues")? > 0, MIXED_CATALOGUES),
    ];
    Ok(warnings.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect())
}

/// The user's own templates, without those that are used only before or after a meeting.
const SHAPING_TEMPLATES: &str = r#"json_remove(definition -> '$.prompts', '$."judge.j2"',
    '$."rate.j2"', '$."rubric.j2"', '$."write_persona.j2"', '$."write_profile.j2"', '$."write_scenario.j2"')"#;
