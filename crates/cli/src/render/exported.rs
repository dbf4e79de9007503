//! One meeting as lines of a file: its events, its decisions for fine-tuning, or its transcript.

use serde_json::{Value, json};
use tourmeet_analytics::markdown_text as text;
use tourmeet_runner::{Body, Call, Matter, Offer, Record, SeatId};

const DECISIONS: [&str; 5] = ["action", "proposal", "answer", "invitation", "arbitration"];

pub(crate) fn event_lines(record: &Record) -> Vec<String> {
    let line = |(seq, event)| {
        let mut line = json!({"meeting_id": record.row.meeting_id, "seq": seq});
        if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), json!(event)) {
            line.extend(fields);
        }
        line.to_string()
    };
    (1..).zip(&record.events).map(line).collect()
}

/// A reply that was refused or overridden is nothing to learn from.
pub(crate) fn training_lines(record: &Record) -> Vec<String> {
    let stood = |call: &Call| {
        let next = record.events.get(call.seq).map(|event| &event.body);
        let is_taken = matches!(
            next,
            Some(
                Body::Acted { .. }
                    | Body::VoteOpened { .. }
                    | Body::Answered { .. }
                    | Body::Invited { .. }
                    | Body::Arbitrated { .. }
            )
        );
        is_taken && DECISIONS.contains(&&*call.record.purpose)
    };
    let line = |call: Call| {
        let message = |role: &str, content: &str| json!({"role": role, "content": content});
        let sent = call.sent.messages.iter().map(|one| message(one.role.name(), &one.content()));
        let messages: Value = [message("system", &call.sent.system)]
            .into_iter()
            .chain(sent)
            .chain([message("assistant", &call.record.reply)])
            .collect();
        let (id, speaker) = (&record.row.meeting_id, record.scenario.name(call.record.seat));
        let about = json!({"meeting_id": id, "seq": call.seq, "speaker": speaker, "model": call.record.model, "purpose": call.record.purpose});
        json!({"messages": messages, "metadata": about}).to_string()
    };
    record.calls().filter(stood).map(line).collect()
}

pub(crate) fn markdown(record: &Record) -> Vec<String> {
    let (row, matter) = (&record.row, record.scenario.matter());
    let name = |seat: &SeatId| text(record.scenario.name(*seat));
    let says =
        |seat, act: &str, message: &str| format!("**{}** ({act}): {}", name(seat), text(message));
    let seats = text(&row.models.replace("rules", "rule-based"));
    let mut blocks = vec![
        format!("# {}", text(&row.title)),
        format!("Meeting {}. Seats: {seats}.", row.meeting_id),
    ];
    blocks.extend(record.transcript().iter().filter_map(|event| {
        Some(match &event.body {
            Body::Acted { seat, action, speech, private, .. } => {
                let score = action
                    .ballot()
                    .and_then(|ballot| ballot.score())
                    .map(|score| format!(" {score}"))
                    .unwrap_or_default();
                says(
                    seat,
                    &format!(
                        "{}{score}{}",
                        action.kind(),
                        if *private { ", in private" } else { "" }
                    ),
                    &speech.message,
                )
            }
            Body::Answered { seat, speech, .. } => says(seat, "answer", &speech.message),
            Body::Invited { by, chosen, message, fallback: false, .. } => {
                says(by, &format!("invites {}", name(chosen)), message)
            }
            Body::Deadlock { advice, .. } => says(&SeatId::MEDIATOR, "rule-based", &advice.message),
            Body::Overridden { seat, original, .. } => {
                says(seat, "overridden by their profile", &original.correction)
            }
            Body::Failed { seat, task, .. } => format!("*{} gave no valid {task}.*", name(seat)),
            Body::VoteOpened { tabled, .. } => format!(
                "### Proposal {}, by {}\n\n{}",
                tabled.number,
                name(&tabled.proposer),
                plan(&tabled.proposal, &matter)
            ),
            Body::VoteClosed { number, adopted, tally, .. } => format!(
                "*Proposal {number} is {}: {}.*",
                if *adopted { "adopted" } else { "not adopted" },
                text(tally)
            ),
            Body::Arbitrated { number, message, .. } => {
                format!("*Arbitration picks proposal {number}.* {}", text(message))
            }
            _ => return None,
        })
    }));
    blocks.push(format!("## Result: {}, in turn {}", text(super::outcome(row)), row.turns));
    blocks.push(
        record
            .final_plan()
            .map_or("No plan was adopted.".into(), |tabled| plan(&tabled.proposal, &matter)),
    );
    blocks.into_iter().map(|block| block + "\n").collect()
}

fn plan(offer: &Offer, matter: &Matter) -> String {
    let items: Vec<String> = match matter {
        Matter::Tour(_) => offer
            .tour()
            .stops
            .iter()
            .map(|stop| format!("{} {}, {}", stop.start_time.clock(), stop.name, stop.cost))
            .collect(),
        Matter::Decision(decision) => {
            offer.outcome().terms().map(|term| decision.label(term)).collect()
        }
    };
    items.iter().map(|item| format!("- {}", text(item))).collect::<Vec<_>>().join("\n")
}
