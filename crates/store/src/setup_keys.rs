//! The digests by which a report tells what two setups have in common.

use serde_json::{Value, json};
use sqlx::SqliteConnection;
use tourmeet_core::digest;

use crate::sql::sql;

sql! {
    WITHOUT_KEYS = "SELECT setup_id, definition FROM setups
        WHERE setup_id > ? AND setup_id NOT IN (SELECT setup_id FROM setup_keys) ORDER BY setup_id LIMIT 200";
    INSERT_KEYS = "INSERT INTO setup_keys (setup_id, pairing_id, seen_id) VALUES (?, ?, ?)";
}

const KEY_LENGTH: usize = 16;
/// The keys of a setup that no seat is ever shown.
const NEVER_SEEN: [&str; 5] = ["conflict", "written_by", "unrated", "labels", "questions"];
/// The keys of a setup, and of a persona, that only a model or a guest reads.
const PROSE_OF_A_SETUP: [&str; 3] = ["title", "global_goals", "prompts"];
const PROSE_OF_A_PERSONA: [&str; 6] =
    ["background", "personality", "preferences", "personal_goals", "knowledge", "speaking_style"];

/// A row of the table `setup_keys`.
#[derive(Debug, Clone)]
pub struct SetupKeys {
    pub(crate) pairing_id: String,
    pub(crate) seen_id: String,
}

impl SetupKeys {
    /// `setup` is a scenario as it is stored. It is read as JSON, so that those of any release will do.
    pub fn of(mut setup: Value) -> Self {
        let key = |parts: Value| digest(&parts.to_string())[..KEY_LENGTH].to_owned();
        remove(setup.pointer_mut("/constraints/places"), &["note"]);
        // The catalogue is most of a setup, so it is hashed once for both keys.
        let matter = ["constraints", "decision"].map(|name| setup.get_mut(name).map(Value::take));
        let matter = key(matter.into_iter().map(Option::unwrap_or_default).collect());
        let people = setup["participants"].as_array().into_iter().flatten();
        let mut people: Vec<String> = people
            .map(|person| json!([person["persona"], person["profile"]]).to_string())
            .collect();
        people.sort();
        let pairing_id = key(json!([setup["global_goals"], people, matter]));
        let mut anyone_reads = false;
        for person in
            setup.get_mut("participants").and_then(Value::as_array_mut).into_iter().flatten()
        {
            let is_rule_based = person["agent"] == "rules";
            remove(person.get_mut("persona").filter(|_| is_rule_based), &PROSE_OF_A_PERSONA);
            anyone_reads |= !is_rule_based;
        }
        // A user's own recommender is given the whole scenario.
        if !setup["recommender"]["own"].is_null() {
            return Self { seen_id: key(json!([setup, pairing_id])), pairing_id };
        }
        remove(Some(&mut setup), &NEVER_SEEN);
        remove(Some(&mut setup).filter(|_| !anyone_reads), &PROSE_OF_A_SETUP);
        Self { pairing_id, seen_id: key(json!([setup, matter])) }
    }
}

fn remove(table: Option<&mut Value>, keys: &[&str]) {
    if let Some(table) = table.and_then(Value::as_object_mut) {
        table.retain(|key, _| !keys.contains(&key.as_str()));
    }
}

/// Adds the keys of the setups that an earlier release stored. SQLite itself has no digests.
pub(crate) async fn fill_in(db: &mut SqliteConnection) -> Result<(), sqlx::Error> {
    let mut last = String::new();
    loop {
        let setups: Vec<(String, String)> =
            sqlx::query_as(WITHOUT_KEYS).bind(&last).fetch_all(&mut *db).await?;
        if setups.is_empty() {
            return Ok(());
        }
        for (setup_id, definition) in setups {
            let SetupKeys { pairing_id, seen_id } =
                SetupKeys::of(serde_json::from_str(&definition).unwrap_or_default());
            sqlx::query(INSERT_KEYS)
                .bind(&setup_id)
                .bind(pairing_id)
                .bind(seen_id)
                .execute(&mut *db)
                .await?;
            last = setup_id;
        }
    }
}
