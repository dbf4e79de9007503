//! `list`, `show` and `replay`: the commands that only read stored meetings.

use serde_json::json;
use tourmeet_runner::Store;
use tourmeet_runner::names::{self, count};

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

pub(crate) async fn replay(id: &str, common: &Common) -> Result<(), Failure> {
    let record = super::load(id, common).await?;
    let replay = record.replay().map_err(|why| Failure::Outcome(vec![why.to_string()]))?;
    if replay.taken_as_recorded > 0 {
        let note = format!(
            "an older or different version of tourmeet held this meeting, so {} of its seats, its \
             mediator and its checker are taken as recorded, and its prompts are not compared",
            count(replay.taken_as_recorded, "event")
        );
        terminal::tell("note", &note);
    }
    if !replay.missing_rules.is_empty() {
        let rules = names::list(replay.missing_rules.iter().map(|name| format!("`{name}`")));
        let note = format!(
            "this program does not have {}, so what that decided is taken as recorded; the ballots \
             are still checked, and so is that each speaker was eligible",
            terminal::inert(&rules)
        );
        terminal::tell("note", &note);
    }
    if !replay.now_invalid_proposals.is_empty() {
        let numbers = names::list(replay.now_invalid_proposals.iter().map(u32::to_string));
        terminal::tell("note", &format!("this version's checker would refuse proposal {numbers}"));
    }
    let id = &record.row.meeting_id;
    let events = count(replay.matching_events, "event");
    terminal::print(&match &replay.difference {
        _ if common.json => {
            let mut result = json!(replay);
            result["meeting_id"] = json!(id);
            result["identical"] = json!(replay.difference.is_none());
            result.to_string()
        }
        None if replay.unchecked_decisions > 0 => format!(
            "Meeting {id} replays: {events} checked, and {} taken as recorded.",
            replay.unchecked_decisions + replay.taken_as_recorded
        ),
        None if replay.taken_as_recorded > 0 => format!(
            "Meeting {id} replays: {events} checked, and {} taken as recorded from another version.",
            replay.taken_as_recorded
        ),
        None => format!("Meeting {id} replays identically: {events}, with no model called."),
        Some(at) => format!(
            "Meeting {id} first differs at event {}, in turn {}, in `{}`.\n  stored:  {}\n  derived: {}",
            at.event,
            at.turn,
            terminal::inert(&at.field),
            terminal::inert(&at.stored),
            terminal::inert(&at.derived),
        ),
    });
    replay.difference.map_or(Ok(()), |_| Err(Failure::Outcome(Vec::new())))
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
