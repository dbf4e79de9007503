//! The model calls of auditions.

use tourmeet_core::chat::ModelCall;

use crate::sql::sql;
use crate::{Store, StoreError};

sql! {
    CALLS_FOR_PROMPT = "SELECT call FROM audition_calls WHERE prompt_key = ? ORDER BY rowid";
    ADD_CALL = "INSERT INTO audition_calls (prompt_key, called_at, model, part, seed, situation, call)
        VALUES (?, ?, ?, ?, ?, ?, ?)";
}

/// Which situation of an audition a call was made for.
#[derive(Debug, Clone, Copy)]
pub struct AuditionPlace {
    /// The name of the part.
    pub part: &'static str,
    /// The audition's seed.
    pub seed: i64,
    /// The number of the situation in its part, from 0.
    pub situation: u32,
}

impl Store {
    /// Every call that was made with one prompt, oldest first. All but the last have failed.
    #[doc(hidden)]
    pub async fn audition_calls(&self, prompt_key: &str) -> Result<Vec<ModelCall>, StoreError> {
        let query = sqlx::query_scalar(CALLS_FOR_PROMPT).bind(prompt_key);
        let found = query.fetch_all(&mut *self.connection.lock().await).await;
        let texts: Vec<String> = found.map_err(|error| StoreError::new(&self.path, error))?;
        let calls: serde_json::Result<_> =
            texts.iter().map(|text| serde_json::from_str(text)).collect();
        calls.map_err(|error| StoreError::new(&self.path, sqlx::Error::Decode(error.into())))
    }

    /// Commits one call.
    #[doc(hidden)]
    pub async fn add_audition_call(
        &self,
        prompt_key: &str,
        place: AuditionPlace,
        call: &ModelCall,
    ) -> Result<(), StoreError> {
        let query = sqlx::query(ADD_CALL).bind(prompt_key).bind(crate::now()).bind(&call.model);
        let query = query.bind(place.part).bind(place.seed).bind(place.situation);
        let query = query.bind(serde_json::json!(call).to_string());
        let written = query.execute(&mut *self.connection.lock().await).await;
        written.map(drop).map_err(|error| StoreError::new(&self.path, error))
    }
}
