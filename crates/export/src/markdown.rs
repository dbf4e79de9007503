//! A transcript as Markdown.

use tourmeet_core::names::markdown_text as escape;
use tourmeet_core::{Action, Body, RatingSource, SeatId, final_plan_in, names};
use tourmeet_itinerary::{Constraints, Itinerary, Stop};
use tourmeet_scenario::Scenario;
use tourmeet_subject::{ByKind, Matter, Offer};

use crate::transcript::Transcript;

/// Writes a meeting as Markdown blocks, each with the line break that ends it. Whatever a user or a
/// model wrote is escaped, so that it cannot add markup.
pub fn markdown(meeting: &Transcript) -> Vec<String> {
    let scenario = meeting.scenario;
    let matter = scenario.matter();
    let seats = escape(&meeting.played_by.replace("rules", "rule-based"));
    let mut blocks = vec![
        format!("# {}", escape(&scenario.title)),
        format!("Meeting {}. Seats: {seats}.", meeting.meeting_id),
    ];
    blocks.push(setting(scenario, &matter));
    let events = meeting.events.iter();
    blocks.extend(events.filter_map(|event| event_block(&event.body, scenario, &matter)));
    blocks.push(format!("## Result: {}, in turn {}", escape(meeting.outcome), meeting.turns));
    blocks.push(match final_plan_in(&meeting.events) {
        Some(tabled) => plan_list(&tabled.proposal, &matter),
        None => "No plan was adopted.".into(),
    });
    if let Matter::Tour(constraints) = &matter {
        let plan = final_plan_in(&meeting.events).and_then(|tabled| tabled.proposal.as_tour());
        blocks.extend(plan.map(|plan| cost_and_unknowns(plan, constraints)));
        let note = constraints.places.as_ref().map(|catalogue| &catalogue.note);
        blocks.extend(
            note.filter(|note| !note.is_empty()).map(|note| format!("Catalogue: {}", escape(note))),
        );
    }
    let ratings: Vec<String> =
        meeting.events.iter().filter_map(|event| rating(&event.body, scenario)).collect();
    if !ratings.is_empty() {
        blocks.extend(["## Ratings".into(), ratings.join("\n")]);
    }
    blocks.into_iter().map(|block| block + "\n").collect()
}

/// The goal, the group, the constraints and the rules, as a list.
fn setting(scenario: &Scenario, matter: &Matter) -> String {
    let (turn_rule, voting_rule) = scenario.rules();
    let items = [
        ("Goal", scenario.global_goals.clone()),
        ("Participants", names::list(scenario.participants.iter().map(|person| person.name()))),
        ("Constraints", matter.describe().join("; ")),
        ("Rules", format!("{turn_rule} turns, {voting_rule} voting").replace('_', " ")),
    ];
    let items = items.iter().filter(|(_, text)| !text.is_empty());
    items.map(|(name, text)| format!("- {name}: {}", escape(text))).collect::<Vec<_>>().join("\n")
}

fn rating(body: &Body<Offer>, scenario: &Scenario) -> Option<String> {
    let Body::Rated { seat, rating } = body else { return None };
    let scores = rating.scores.iter().map(|(metric, score)| format!("{metric} {score} of 10"));
    let rater = match &rating.model {
        Some(model) => format!("model-labelled by {model}"),
        None if rating.source == RatingSource::Utility => "rule-based".into(),
        None => "their own".into(),
    };
    let scores = names::list(scores).replace('_', " ");
    let item = format!("{}: {scores} ({rater}). {}", scenario.name(*seat), rating.reason);
    Some(format!("- {}", escape(item.trim_end())))
}

fn cost_and_unknowns(plan: &Itinerary, constraints: &Constraints) -> String {
    let lines =
        constraints.to_confirm(plan).into_iter().map(|line| format!("\n- {}", escape(&line)));
    let lines: String = lines.collect();
    let heading = if lines.is_empty() { "" } else { "\n\nConfirm before travelling:\n" };
    let same_for_all = || format!("{} per person", constraints.describe_total(plan));
    let total = constraints.describe_bills(plan).map_or_else(same_for_all, |bills| escape(&bills));
    format!("Total: {total}.{heading}{lines}")
}

/// The block for one event, or `None` if the transcript leaves that event out.
fn event_block(body: &Body<Offer>, scenario: &Scenario, matter: &Matter) -> Option<String> {
    let name = |seat: &SeatId| escape(scenario.name(*seat));
    let says =
        |seat, act: &str, message: &str| format!("**{}** ({act}): {}", name(seat), escape(message));
    Some(match body {
        Body::Acted { seat, action, speech, private, .. } => {
            let score = action.ballot().and_then(|ballot| ballot.score());
            let score = score.map(|score| format!(" {score}")).unwrap_or_default();
            let privacy = if *private { ", in private" } else { "" };
            let whom = if let Action::Ask { target } = action {
                format!(" {}", name(target))
            } else {
                String::new()
            };
            says(seat, &format!("{}{whom}{score}{privacy}", action.kind()), &speech.message)
        }
        Body::Answered { seat, speech, .. } => says(seat, "answer", &speech.message),
        Body::Invited { by, chosen, message, fallback: false, .. } => {
            says(by, &format!("invites {}", name(chosen)), message)
        }
        Body::ChangeOffered { message } => says(&SeatId::MEDIATOR, "rule-based", message),
        Body::Deadlock { advice, .. } => says(&SeatId::MEDIATOR, "rule-based", &advice.message),
        Body::Advised { from, message } => {
            format!("**{}** (adviser): {}", escape(from), escape(message))
        }
        Body::Overridden { seat, original, .. } => {
            says(seat, "overridden by their profile", &original.correction)
        }
        Body::Failed { seat, task, .. } => format!("*{} gave no valid {task}.*", name(seat)),
        Body::VoteOpened { tabled, .. } => format!(
            "### Proposal {}, by {}\n\n{}",
            tabled.number,
            name(&tabled.proposer),
            plan_list(&tabled.proposal, matter)
        ),
        Body::VoteClosed { number, adopted, tally, .. } => {
            let verdict = if *adopted { "adopted" } else { "not adopted" };
            format!("*Proposal {number} is {verdict}: {}.*", escape(tally))
        }
        Body::Arbitrated { number, message, .. } => {
            format!("*Arbitration picks proposal {number}.* {}", escape(message))
        }
        Body::Recommended { fault: Some(fault), .. } => {
            format!("*The recommended plan is invalid.* {}", escape(&fault.message))
        }
        Body::PrivateBallot { seat, ballot, message, .. } => {
            let vote =
                ballot.score().map_or(ballot.name().into(), |score| format!("score {score}"));
            says(seat, &format!("private ballot, {vote}"), message)
        }
        Body::Invited { .. }
        | Body::Sealed { .. }
        | Body::Recommended { .. }
        | Body::Questioned { .. }
        | Body::TurnStarted { .. }
        | Body::Searched { .. }
        | Body::Refused { .. }
        | Body::LimitReached { .. }
        | Body::Called { .. }
        | Body::Noted { .. }
        | Body::Forked { .. }
        | Body::Halted { .. }
        | Body::Ended { .. }
        | Body::Rated { .. } => return None,
        _ => return None,
    })
}

/// A plan as a bulleted list, with an item for each stop of a tour or each issue of a decision.
fn plan_list(offer: &Offer, matter: &Matter) -> String {
    let items: Vec<String> = match offer.by_kind(matter) {
        Some(ByKind::Tour(itinerary, constraints)) => {
            let base = itinerary.base.iter().map(|base| format!("Base: {base}"));
            base.chain(itinerary.stops.iter().map(|stop| stop_item(stop, constraints))).collect()
        }
        Some(ByKind::Decision(outcome, decision)) => {
            outcome.terms().map(|term| decision.label(term)).collect()
        }
        // Only a log that was altered can hold a plan of the other kind.
        None => Vec::new(),
    };
    items.iter().map(|item| format!("- {}", escape(item))).collect::<Vec<_>>().join("\n")
}

fn stop_item(stop: &Stop, constraints: &Constraints) -> String {
    let title = constraints.stop_title_with_people(stop);
    let day = stop.day.map(|day| format!("Day {day}, ")).unwrap_or_default();
    let cost = constraints.describe_cost(stop);
    let mark = if constraints.verified_place(stop).is_some() { "" } else { " (unverified)" };
    format!("{day}{} {title}, {cost}{mark}", stop.start_time.clock())
}
