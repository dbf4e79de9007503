//! A transcript as Markdown.

use tourmeet_core::names::markdown_text as text;
use tourmeet_core::{Body, SeatId, final_plan_in};
use tourmeet_itinerary::Stop;
use tourmeet_subject::{Matter, Offer};

use crate::Transcript;

/// Its blocks, each with the line break that ends it.
pub fn markdown(meeting: &Transcript) -> Vec<String> {
    let matter = meeting.scenario.matter();
    let name = |seat: &SeatId| text(meeting.scenario.name(*seat));
    let says =
        |seat, act: &str, message: &str| format!("**{}** ({act}): {}", name(seat), text(message));
    let seats = text(&meeting.played_by.replace("rules", "rule-based"));
    let mut blocks = vec![
        format!("# {}", text(&meeting.scenario.title)),
        format!("Meeting {}. Seats: {seats}.", meeting.meeting_id),
    ];
    blocks.extend(meeting.events.iter().filter_map(|event| {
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
            Body::Advised { from, message } => {
                format!("**{}** (adviser): {}", text(from), text(message))
            }
            Body::Overridden { seat, original, .. } => {
                says(seat, "overridden by their profile", &original.correction)
            }
            Body::Failed { seat, task, .. } => {
                format!("*{} gave no valid {task}.*", name(seat))
            }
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
    blocks.push(format!("## Result: {}, in turn {}", text(meeting.outcome), meeting.turns));
    blocks.push(
        final_plan_in(&meeting.events)
            .map_or("No plan was adopted.".into(), |tabled| plan(&tabled.proposal, &matter)),
    );
    blocks.into_iter().map(|block| block + "\n").collect()
}

fn plan(offer: &Offer, matter: &Matter) -> String {
    let items: Vec<String> = match matter {
        Matter::Tour(constraints) => {
            let item = |stop: &Stop| {
                let title = constraints.stop_title(stop);
                let cost = constraints.describe_cost(stop);
                let mark =
                    if constraints.verified_place(stop).is_some() { "" } else { " (unverified)" };
                format!("{} {title}, {cost}{mark}", stop.start_time.clock())
            };
            offer.tour().stops.iter().map(item).collect()
        }
        Matter::Decision(decision) => {
            offer.outcome().terms().map(|term| decision.label(term)).collect()
        }
    };
    items.iter().map(|item| format!("- {}", text(item))).collect::<Vec<_>>().join("\n")
}
