//! What the database knows of users' own prompt templates, beyond the texts in each setup.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    SETUPS_OF_SCENARIOS = "SELECT setup_id, folder,
               iif(setup_id IN (SELECT value FROM json_each(?2)), NULL,
                   (SELECT definition -> '$.prompts' FROM setups WHERE setup_id = used.setup_id)) AS templates
        FROM (SELECT setup_id, max(rowid) AS latest FROM meetings
              WHERE scenario_id IN (SELECT value FROM json_each(?1)) GROUP BY setup_id) AS used
        LEFT JOIN template_folders USING (setup_id) ORDER BY latest DESC";
    MEETINGS_OF_SETUP = "SELECT meeting_id FROM meetings WHERE scenario_id = ? AND setup_id = ?";
    REPLACE_FOLDERS = "REPLACE INTO template_folders (setup_id, folder, folder_from_here)
        SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)";
    NEAREST_FOLDER = "WITH RECURSIVE line (setup_id, parent_id, depth) AS (
            SELECT setup_id, parent_id, 0 FROM meetings WHERE meeting_id = ?
            UNION ALL
            SELECT m.setup_id, m.parent_id, depth + 1 FROM line
            JOIN meetings m ON m.meeting_id = line.parent_id WHERE depth < 1000)
        SELECT folder, folder_from_here FROM line JOIN template_folders USING (setup_id)
        ORDER BY depth LIMIT 1";
    REWORDED_RATINGS = "SELECT event_seq, template_hash FROM reworded_ratings WHERE meeting_id = ?";
}

/// A setup that has meetings.
#[derive(Debug, sqlx::FromRow)]
pub struct StoredSetup {
    /// The setup's key in `setups`.
    pub setup_id: String,
    /// The user's own templates, as a JSON object.
    pub templates: Option<String>,
    /// Where its latest run read them from.
    pub folder: Option<String>,
}

impl Store {
    /// The setups of these scenarios, with the one that was used last first. Parsing a setup is
    /// slow, so the templates are left out for the setups that the caller already `knows`.
    #[doc(hidden)]
    pub async fn setups_of(
        &self,
        scenario_ids: &[String],
        knows: &[String],
    ) -> Result<Vec<StoredSetup>, StoreError> {
        let query = sqlx::query_as(SETUPS_OF_SCENARIOS);
        let query = query.bind(json!(scenario_ids).to_string()).bind(json!(knows).to_string());
        let setups = query.fetch_all(&mut *self.connection.lock().await).await;
        setups.map_err(|error| StoreError::new(&self.path, error))
    }

    /// The ids of the meetings of one setup of a scenario.
    #[doc(hidden)]
    pub async fn meeting_ids_of_setup(
        &self,
        scenario_id: &str,
        setup_id: &str,
    ) -> Result<Vec<String>, StoreError> {
        let query = sqlx::query_scalar(MEETINGS_OF_SETUP).bind(scenario_id).bind(setup_id);
        let ids = query.fetch_all(&mut *self.connection.lock().await).await;
        ids.map_err(|error| StoreError::new(&self.path, error))
    }

    /// Records where each setup's templates were read from. Each pair is a setup's id and the
    /// canonical path of its folder.
    #[doc(hidden)]
    pub async fn remember_template_folders(
        &self,
        folders: &[(String, PathBuf)],
    ) -> Result<(), StoreError> {
        if folders.is_empty() {
            return Ok(());
        }
        let here = self.folder();
        let row = |(setup_id, folder): &(String, PathBuf)| {
            let from_here = folder.strip_prefix(&here).ok().map(Path::to_string_lossy);
            json!([setup_id, folder.to_string_lossy(), from_here])
        };
        let rows = json!(folders.iter().map(row).collect::<Vec<_>>()).to_string();
        let query = sqlx::query(REPLACE_FOLDERS);
        let written = query.bind(rows).execute(&mut *self.connection.lock().await).await;
        written.map(drop).map_err(|error| StoreError::new(&self.path, error))
    }

    /// Where a meeting's templates were last read from. A fork that named no folder has its
    /// parent's. The folder may no longer exist.
    #[doc(hidden)]
    pub async fn template_folder(&self, meeting_id: &str) -> Result<Option<PathBuf>, StoreError> {
        let query = sqlx::query_as(NEAREST_FOLDER);
        let found = query.bind(meeting_id).fetch_optional(&mut *self.connection.lock().await).await;
        let found: Option<(String, Option<String>)> =
            found.map_err(|error| StoreError::new(&self.path, error))?;
        Ok(found.map(|(folder, from_here)| {
            let moved = from_here.map(|from_here| self.folder().join(from_here));
            moved.filter(|moved| moved.is_dir()).unwrap_or_else(|| folder.into())
        }))
    }

    /// For each rating that was not asked for with the setup's own templates: its event's `seq`,
    /// and the hash of the templates that were used.
    #[doc(hidden)]
    pub async fn reworded_ratings(
        &self,
        meeting_id: &str,
    ) -> Result<BTreeMap<u32, String>, StoreError> {
        let query = sqlx::query_as::<_, (u32, String)>(REWORDED_RATINGS);
        let rows = query.bind(meeting_id).fetch_all(&mut *self.connection.lock().await).await;
        rows.map(BTreeMap::from_iter).map_err(|error| StoreError::new(&self.path, error))
    }

    /// The folder that the database is in.
    fn folder(&self) -> PathBuf {
        let mut path = self.path.canonicalize().unwrap_or_else(|_| self.path.to_path_buf());
        path.pop();
        path
    }
}
