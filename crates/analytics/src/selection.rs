//! Which meetings a report is on, and how they fall into conditions.

use tourmeet_core::names;
use tourmeet_store::Store;

use crate::frame::Frame;
use crate::{Error, Result};

/// The factors that every meeting has, each with the SQL for its value. A report on all meetings is
/// grouped by those of the first [`AUTOMATIC`] whose values vary.
const FACTORS: [(&str, &str); 8] = [
    (
        "model",
        "(SELECT group_concat(DISTINCT coalesce(model, agent) ORDER BY coalesce(model, agent)) FROM participants WHERE meeting_id = m.meeting_id)",
    ),
    (
        "turn_rule",
        "(SELECT definition ->> '$.protocol.turn_rule.name' FROM setups WHERE setup_id = m.setup_id)",
    ),
    (
        "voting_rule",
        "(SELECT definition ->> '$.protocol.voting_rule.name' FROM setups WHERE setup_id = m.setup_id)",
    ),
    ("conflict", "(SELECT definition ->> '$.conflict' FROM setups WHERE setup_id = m.setup_id)"),
    ("people", "nullif((SELECT count(*) FROM participants WHERE meeting_id = m.meeting_id), 0)"),
    ("title", "m.title"),
    ("seed", "m.seed"),
    ("rotation", "m.rotation"),
];
const AUTOMATIC: usize = 5;

/// Which meetings a report is on, and how they are grouped into conditions.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Selection {
    /// The experiment to report on. The default is the one that was run last, if there is any.
    pub experiment: Option<String>,
    /// Whether to report on every meeting but forks, whatever its experiment.
    pub all: bool,
    /// The whole id of the one meeting to report on.
    pub meeting: Option<String>,
    /// The factors to group by, in place of all that vary.
    pub by: Vec<String>,
    /// `own`, or a judge's model. With none, each person's latest rating counts.
    pub rated_by: Option<String>,
}

pub(crate) struct Chosen {
    pub experiment: Option<String>,
    pub title: String,
    pub factors: Vec<String>,
}

/// An experiment's name and title: the one named, or else the latest.
pub(crate) async fn experiment(
    store: &Store,
    typed: Option<&str>,
) -> Result<Option<(String, String)>> {
    let all = Frame::read(
        store,
        "SELECT experiment, title FROM experiments ORDER BY planned_at DESC",
        &[],
    )
    .await?;
    let known = all.texts("experiment")?;
    let titles = all.texts("title")?;
    let at = match typed {
        None => 0,
        Some(typed) if known.is_empty() => {
            return Err(Error::Selection(format!(
                "--experiment: \"{typed}\" has not been run, nor has any other"
            )));
        }
        Some(typed) => choose(typed, &known, "--experiment", "an experiment")?,
    };
    Ok(known.into_iter().zip(titles).nth(at))
}

fn choose(typed: &str, known: &[String], flag: &str, what: &str) -> Result<usize> {
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    let exact = known.iter().position(|name| *name == typed);
    exact
        .map_or_else(|| names::choose(typed, &known, what), Ok)
        .map_err(|error| Error::Selection(format!("{flag}: {}", error.0)))
}

impl Selection {
    /// The stored spelling of `rated_by`, or an empty string if it is not set.
    pub(crate) async fn rater(&self, store: &Store) -> Result<String> {
        let Some(typed) = &self.rated_by else { return Ok(String::new()) };
        let query =
            "SELECT 'own' AS rater UNION SELECT model FROM evaluations WHERE source = 'judge'";
        let mut known = Frame::read(store, query, &[]).await?.texts("rater")?;
        Ok(known.swap_remove(choose(typed, &known, "--rated-by", "a rater")?))
    }

    /// Fills the temporary table `chosen`.
    pub(crate) async fn choose(&self, store: &Store) -> Result<Chosen> {
        let meeting = self.meeting.as_deref();
        let experiment = if self.all || meeting.is_some() {
            None
        } else {
            experiment(store, self.experiment.as_deref()).await?
        };
        let name = experiment.as_ref().map_or(meeting.unwrap_or_default(), |(name, _)| name);
        let source = match experiment {
            Some(_) => "SELECT meeting_id, condition, unit, design, (SELECT min(rowid) FROM factors WHERE experiment = ?1 AND condition = e.condition) AS place
                        FROM experiment_meetings e WHERE experiment = ?1",
            None => "SELECT meeting_id, 'all' AS condition, scenario_id AS unit, '' AS design, rowid AS place FROM meetings WHERE parent_id ISNULL AND ?1 = '' OR meeting_id = ?1",
        };
        let by = if name.is_empty() && self.by.is_empty() {
            varying(store).await?
        } else {
            self.by.clone()
        };
        let own =
            Frame::read(store, "SELECT DISTINCT name FROM factors WHERE experiment = ?", &[name])
                .await?
                .texts("name")?;
        let mut known = own.clone();
        known.extend(
            FACTORS.iter().map(|(name, _)| name.to_string()).filter(|name| !own.contains(name)),
        );
        let mut parameters = vec![name];
        let mut parts = Vec::new();
        for typed in &by {
            let factor = &known[choose(typed, &known, "--by", "a factor")?];
            parameters.push(factor);
            let number = parameters.len();
            let planned = format!(
                "(SELECT value FROM factors WHERE experiment = ?1 AND condition = s.condition AND name = ?{number})"
            );
            let built_in = FACTORS.iter().find(|(name, _)| name == factor && !own.contains(factor));
            parts.push(format!(
                "?{number} || '=' || coalesce({}, 'none')",
                built_in.map_or(&*planned, |(_, value)| value)
            ));
        }
        let label =
            if parts.is_empty() { "s.condition".into() } else { parts.join(" || ', ' || ") };
        // Ranks, unlike row ids, do not depend on which meeting happened to start first.
        let create = format!(
            "CREATE TEMP TABLE chosen AS
             SELECT meeting_id, {label} AS condition, min(place) AS place, coalesce(m.status, 'running') AS status,
                    m.final_proposal_id, m.final_proposal_id NOTNULL AS has_plan, design,
                    dense_rank() OVER (ORDER BY unit) AS scenario,
                    dense_rank() OVER (ORDER BY meeting_id) AS meeting
             FROM ({source}) s LEFT JOIN meetings m USING (meeting_id) GROUP BY 1, 2 ORDER BY 1, 2"
        );
        store.select(&create, &parameters).await?;
        let title = match meeting {
            Some(id) => store.row(id).await?.map(|row| row.title),
            None => experiment.as_ref().map(|(_, title)| title.clone()),
        };
        let title = title.unwrap_or("All meetings".into());
        Ok(Chosen { experiment: experiment.map(|(name, _)| name), title, factors: known })
    }
}

async fn varying(store: &Store) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for (name, value) in &FACTORS[..AUTOMATIC] {
        let count = format!(
            "SELECT count(DISTINCT coalesce({value}, '')) AS levels FROM (SELECT meeting_id, setup_id FROM meetings WHERE parent_id ISNULL GROUP BY setup_id) m"
        );
        found.extend(
            (Frame::read(store, &count, &[]).await?.sum("levels")? > 1).then(|| name.to_string()),
        );
    }
    Ok(found)
}
