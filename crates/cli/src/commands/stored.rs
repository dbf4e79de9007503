//! `list` and `show`: the commands that print stored meetings.

use serde_json::json;
use tourmeet_runner::Store;

use crate::args::Common;
use crate::render::{self, Chat};
use crate::{Failure, terminal};

pub(crate) async fn list(common: &Common) -> Result<(), Failure> {
    let mut rows = Vec::new();
    if common.db.exists() {
        let store = Store::open_existing(&common.db).await?;
        rows = store.list().await?;
        store.close().await?;
    }
    if rows.is_empty() {
        let note = format!("no meetings in {} yet; try `tourmeet demo`", common.db.display());
        terminal::tell("note", &note);
    } else if common.json {
        rows.iter().for_each(|row| terminal::print(&json!(row).to_string()));
    } else {
        terminal::print(&render::list(&rows));
    }
    Ok(())
}

pub(crate) async fn show(id: &str, prompts: bool, common: &Common) -> Result<(), Failure> {
    let record = super::load(id, common).await?;
    if prompts {
        for call in record.calls() {
            let speaker = record.scenario.name(call.record.seat);
            terminal::print(&if common.json {
                render::call_json(&call, speaker).to_string()
            } else {
                render::call(&call, speaker)
            });
        }
        if record.totals().calls == 0 {
            terminal::tell("note", "this meeting called no model");
        }
        return Ok(());
    }
    if common.json {
        let mut whole = render::json(&record);
        whole["events"] = json!(record.events);
        terminal::print(&whole.to_string());
        return Ok(());
    }
    terminal::print(&render::header(&record));
    let mut chat = Chat::new(record.scenario.clone());
    record
        .transcript()
        .iter()
        .filter_map(|event| chat.tell(event))
        .for_each(|t| terminal::print(&t));
    terminal::print(&render::summary(&record));
    if let Some(error) = &record.row.error {
        terminal::print(&format!("It failed with: {}", terminal::inert(error)));
    }
    Ok(())
}
