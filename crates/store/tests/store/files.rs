//! Files that cannot be opened, and ids that name no single meeting.

use serde_json::Value;
use tourmeet_store::{Store, StoreError};

use crate::database::{Database, claim};

fn refusal<T>(result: Result<T, StoreError>) -> String {
    result.err().expect("a refusal").to_string()
}

#[tokio::test]
async fn files_that_are_not_ours_are_left_as_they_are() {
    let text = Database::new();
    std::fs::write(&text.path, "Dear diary, ".repeat(100)).unwrap();
    let other_database = Database::new();
    other_database.sql("CREATE TABLE recipes (name)").await;
    for path in [&text.path, &other_database.path] {
        let before = std::fs::read(path).unwrap();
        let error = refusal(Store::open(path).await);
        assert!(error.contains("results.db: is not a tourmeet database"), "{error}");
        assert_eq!(std::fs::read(path).unwrap(), before);
    }
    let in_no_folder = text.path.with_file_name("no/such/folder.db");
    assert!(refusal(Store::open(&in_no_folder).await).contains("folder exists"));
}

#[tokio::test]
async fn a_newer_releases_database_is_refused() {
    let database = Database::new();
    database.open().await.close().await.unwrap();
    let migration =
        "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                     VALUES (999, '', 1, x'', 0)";
    database.sql(migration).await;
    assert!(refusal(Store::open(&database.path).await).contains("newer release"));
}

#[tokio::test]
async fn reading_creates_no_database_and_a_short_id_must_be_unique() {
    let database = Database::new();
    assert!(refusal(Store::open_existing(&database.path).await).contains("no such database"));
    assert!(!database.path.exists());

    let store = database.open().await;
    for id in ["ab1", "ac2"] {
        claim(&store, id).await.unwrap().release().await;
    }
    let load = async |prefix| store.load::<Value, Value>(prefix).await;
    assert!(refusal(load("a").await).contains("type more of it"));
    assert!(refusal(load("b").await).contains("no meeting's id starts with"));
    assert_eq!(load(" AC ").await.unwrap().row.meeting_id, "ac2");
}
