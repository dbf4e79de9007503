//! The schema that the migrations make, and what they make of a database that version 0.1 wrote.

use sqlx::{Connection, SqliteConnection};
use tourmeet_store::Store;

use crate::database::Database;

const RELEASED: &[u8] = include_bytes!("../../../../fixtures/release-0.1.sqlite");

#[tokio::test]
async fn old_stops_are_verified_only_by_an_exact_name_and_old_meetings_get_their_version() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("released.db");
    std::fs::write(&path, RELEASED).unwrap();
    Store::open(&path).await.unwrap().close().await.unwrap();

    let mut db = SqliteConnection::connect(path.to_str().unwrap()).await.unwrap();
    let stops = "SELECT title IN ('Tour', 'Paused'), name, place FROM stops JOIN meetings USING (meeting_id)";
    let stops: Vec<(bool, String, Option<String>)> =
        sqlx::query_as(stops).fetch_all(&mut db).await.unwrap();
    assert!(stops.iter().any(|stop| stop.0) && stops.iter().any(|stop| !stop.0));
    for (has_catalogue, name, place) in stops {
        assert_eq!(place, has_catalogue.then_some(name));
    }

    let people = "SELECT count(*), sum(p.cost = s.cost + s.transport_cost AND trip_day = 1)
                  FROM stops s JOIN participants USING (meeting_id)
                  LEFT JOIN stop_people p ON (p.proposal_id, p.position, p.name) = (s.proposal_id, s.position, participants.name)";
    let (expected, found): (u32, u32) = sqlx::query_as(people).fetch_one(&mut db).await.unwrap();
    assert!(expected > 0 && found == expected, "everyone went to every stop");

    let versions = "SELECT count(*), sum(rules = '0.1.0' AND prompts = prompt_hash)
                    FROM meetings LEFT JOIN versions USING (meeting_id)";
    let counts: (u32, u32) = sqlx::query_as(versions).fetch_one(&mut db).await.unwrap();
    assert_eq!(counts, (12, 12));
}

/// Analysts write queries against these, so a column that leaves this snapshot is a break.
#[tokio::test]
async fn the_tables_and_their_columns() {
    let database = Database::new();
    database.open().await;
    let columns = "SELECT t.name, group_concat(trim(c.name || ' ' || c.type), ', ' ORDER BY cid)
                   FROM sqlite_schema t, pragma_table_info(t.name) c
                   WHERE t.name != '_sqlx_migrations' GROUP BY 1";
    insta::assert_snapshot!(database.sql(columns).await);
}
