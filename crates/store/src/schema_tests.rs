//! Prepares every statement against the migrated schema, so that a misspelt or missing column fails
//! here, and not in the rare meeting that needs the statement.

use sqlx::{AssertSqlSafe, Executor, Row, SqlSafeStr};

use crate::Store;
use crate::statements::Statement;

macro_rules! modules {
    ($($module:ident),+) => { [$((stringify!($module), crate::$module::SQL)),+] };
}

const MODULES: [(&str, &[&str]); 15] = modules![
    annotations,
    auditions,
    claims,
    copy,
    experiments,
    human_ratings,
    merge,
    open,
    overview,
    read,
    setup_keys,
    shards,
    spending,
    templates,
    versions
];

#[tokio::test]
async fn every_statement_fits_the_migrated_schema() {
    let folder = tempfile::tempdir().unwrap();
    let shard = folder.path().join("shard.db");
    Store::open(&shard).await.unwrap().close().await.unwrap();
    let store = Store::open(&folder.path().join("results.db")).await.unwrap();
    let mut db = store.connection.lock().await;
    let attach = sqlx::query("ATTACH ? AS shard").bind(shard.to_str());
    attach.execute(&mut *db).await.unwrap();

    let declared = MODULES.iter().flat_map(|(_, all)| *all).map(|sql| sql.to_string());
    let commits = Statement::ALL.iter().flat_map(|statement| [1, 4].map(|n| statement.sql(n)));
    let copies = crate::merge::copying_statements(&mut db).await.unwrap();
    for sql in declared.chain(commits).chain(copies) {
        db.prepare(AssertSqlSafe(&*sql).into_sql_str()).await.expect(&sql);
        if sql.starts_with("CREATE TEMP") {
            sqlx::query(AssertSqlSafe(&*sql)).execute(&mut *db).await.expect(&sql);
        }
    }
}

/// A commit that scanned a stored table would get slower with every meeting in the file.
#[tokio::test]
async fn a_commit_scans_only_its_own_rows() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("results.db")).await.unwrap();
    let mut db = store.connection.lock().await;
    let mut scans = Vec::new();
    // The plan for `Setup` lists a scan of `meetings` for their foreign key, but SQLite runs that only
    // while a foreign key is being violated.
    for statement in Statement::ALL.iter().filter(|statement| **statement != Statement::Setup) {
        for rows in [1, 4, 64] {
            let explain = AssertSqlSafe(format!("EXPLAIN QUERY PLAN {}", statement.sql(rows)));
            for step in sqlx::query(explain).fetch_all(&mut *db).await.unwrap() {
                let detail: String = step.get("detail");
                let is_of_own_rows = ["SCAN i", "SCAN incoming"].contains(&&*detail)
                    || detail.contains("CONSTANT ROW")
                    || detail.contains("VALUES CLAUSE");
                if detail.starts_with("SCAN") && !is_of_own_rows {
                    scans.push(format!("{statement:?}, {rows} rows: {detail}"));
                }
            }
        }
    }
    assert!(scans.is_empty(), "{scans:#?}");
}

#[test]
fn no_module_has_a_statement_that_the_test_above_misses() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in std::fs::read_dir(source).unwrap() {
        let path = file.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if path.is_dir() || ["statements", "schema_tests"].contains(&module) {
            continue;
        }
        let mut text = std::fs::read_to_string(&path).unwrap();
        if let Some((before, rest)) = text.split_once("\nsql! {") {
            assert!(MODULES.iter().any(|(name, _)| *name == module), "add {module} to MODULES");
            text = format!("{before}{}", rest.split_once("\n}\n").unwrap().1);
        }
        // `merge` and `copy` build these for each table, and the test above gets the former's from it.
        let text = text.replace("\"INSERT OR IGNORE INTO main.{", "");
        let text = text.replace("\"INSERT INTO main.{", "").replace("\"DELETE FROM main.{", "");
        for verb in ["SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE", "WITH", "CREATE"] {
            assert!(!text.contains(&format!("\"{verb} ")), "move {module}'s {verb} into `sql!`");
        }
    }
}
