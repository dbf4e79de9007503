//! Runs every statement of this crate against the migrated schema.
//!
//! Many of them are put together from a selection, so each kind of selection is tried with each
//! factor. SQLite checks all of a statement's names when it prepares it, even if no row matches.

use tourmeet_analytics::{EXPORT_TABLES, ExportTable, Report, Selection};

use crate::database::Database;

#[tokio::test]
async fn every_statement_fits_the_migrated_schema() {
    let database = Database::new([]).await;
    let store = &database.store;
    let experiment = "scenarios = 'pair.toml'\nfactors.max_turns = [1, 2]";
    database.run(database.study(experiment, Some("vllm/m"), &[]).plan(None, None)).await;
    let ids = ExportTable::meetings(store, Vec::new(), Some("study")).await.unwrap();

    let mut of_all = Selection::default();
    of_all.all = true;
    let mut of_one_meeting = Selection::default();
    of_one_meeting.meeting = Some(ids[0].clone());
    for (mut selection, meetings) in [(Selection::default(), 2), (of_all, 2), (of_one_meeting, 1)] {
        let factors = Report::of(store, &selection).await.unwrap().factors;
        assert!(factors.len() >= 8, "{factors:?}");
        selection.by = factors;
        selection.rated_by = Some("own".into());
        let conditions = Report::of(store, &selection).await.unwrap().conditions;
        assert_eq!(conditions.iter().map(|condition| condition.finished).sum::<u64>(), meetings);
    }

    let ids = serde_json::json!(ids).to_string();
    for (index, name) in EXPORT_TABLES.into_iter().enumerate() {
        let rows = ExportTable::read(store, index, &ids).await.expect(name).rows();
        assert!(name != "meetings" || rows == 2, "{rows}");
    }
}
