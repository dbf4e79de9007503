//! `merge`: joins the databases of several shards into one.

use std::path::PathBuf;

use serde_json::json;
use tourmeet_runner::Store;
use tourmeet_runner::names::{count, list};

use crate::args::Common;
use crate::{Failure, terminal};

pub(crate) async fn merge(shards: &[PathBuf], common: &Common) -> Result<(), Failure> {
    let (store, merged) = Store::merge(shards, &common.db, common.journal_mode).await?;
    let missing = store.missing_shards().await?;
    store.close().await?;
    let mut files = Vec::new();
    let mut faults = Vec::new();
    for (path, merged) in shards.iter().map(|path| path.display()).zip(&merged) {
        let mut file = json!(merged);
        file["path"] = path.to_string().into();
        files.push(file);
        let finished = merged.finished;
        let meetings = count(merged.meetings, "meeting");
        if !common.json {
            let line =
                format!("{path}: {finished} of {meetings} finished, {} copied", merged.copied);
            terminal::print(&terminal::inert(&line));
        }
        if finished < merged.meetings {
            faults.push(format!("{path}: is unfinished; run that shard again, and merge again"));
        }
    }
    if common.json {
        terminal::print(&json!({"files": files, "missing": missing}).to_string());
    }
    if !missing.is_empty() {
        let db = common.db.display();
        let shards = if missing.len() > 1 { "shards" } else { "shard" };
        faults.push(format!(
            "{db}: lacks {shards} {}; run what is missing, and merge again",
            list(missing.iter().map(u32::to_string))
        ));
    }
    if faults.is_empty() { Ok(()) } else { Err(Failure::Outcome(faults)) }
}
