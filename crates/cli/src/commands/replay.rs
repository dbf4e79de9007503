//! `replay`: derives one stored meeting again, or all of them, and says whether its log is the same.

use serde_json::json;
use tourmeet_runner::names::{self, count};
use tourmeet_runner::{Record, Replay, Store};

use crate::args::Common;
use crate::{Failure, terminal};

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
    terminal::print(&verdict(&record, &replay, common.json));
    replay.difference.map_or(Ok(()), |_| Err(Failure::Outcome(Vec::new())))
}

pub(crate) async fn replay_all(common: &Common) -> Result<(), Failure> {
    let store = Store::open_existing(&common.db).await?;
    let ids = store.meeting_ids(None, false).await?;
    if ids.is_empty() {
        return Err(Failure::Input(vec![format!(
            "{}: has no meetings to replay",
            common.db.display()
        )]));
    }
    let mut faults = Vec::new();
    let mut differing = 0;
    let mut checked = 0;
    let mut as_recorded = 0;
    for id in &ids {
        // One damaged meeting must not keep the others from being checked.
        let record = Record::load(&store, id).await.map_err(|why| why.to_string());
        match record
            .and_then(|record| Ok((record.replay().map_err(|why| why.to_string())?, record)))
        {
            Ok((replay, record)) => {
                if common.json || replay.difference.is_some() {
                    terminal::print(&verdict(&record, &replay, common.json));
                }
                differing += usize::from(replay.difference.is_some());
                checked += replay.matching_events;
                as_recorded += replay.taken_as_recorded + replay.unchecked_decisions;
            }
            Err(why) => faults.push(why),
        }
    }
    store.close().await?;
    let whole = ids.len() - differing - faults.len();
    if !common.json {
        let recorded = (as_recorded > 0).then(|| {
            format!(", {as_recorded} taken as recorded from another version or an outside rule")
        });
        terminal::print(&format!(
            "Replayed {whole} of {} whole: {} checked{}, and no model called.",
            count(ids.len(), "meeting"),
            count(checked, "event"),
            recorded.unwrap_or_default()
        ));
    }
    if whole == ids.len() { Ok(()) } else { Err(Failure::Outcome(faults)) }
}

fn verdict(record: &Record, replay: &Replay, as_json: bool) -> String {
    let id = &record.row.meeting_id;
    let events = count(replay.matching_events, "event");
    match &replay.difference {
        _ if as_json => {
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
    }
}
