//! How a meeting came out: the plan, the votes and the tokens.

use console::style;
use tourmeet_runner::names::{count, inert};
use tourmeet_runner::{
    AnswerValue, Ballot, Body, EndReason, RatingSource, Record, SeatId, Status, TaskKind,
};

use crate::analysis::analysis;
use crate::kinds;
use crate::layout::{table, wrap};
use crate::spending::spending;

/// With more people than this, the table of votes has one column for them all.
const MOST_COLUMNS: usize = 5;

/// What is shown after a meeting's chat: how it ended, its plan, votes, analysis, ratings and
/// tokens.
pub fn summary(record: &Record) -> String {
    let plan = record.final_plan().and_then(|tabled| {
        let plan = kinds::in_full(&tabled.proposal, &record.scenario.matter())?;
        let by = if tabled.proposer == SeatId::MEDIATOR {
            "the mediator".into()
        } else if tabled.proposer == SeatId::RECOMMENDER {
            format!("the recommender ({})", inert(record.scenario.recommender_name()?))
        } else {
            inert(record.scenario.name(tabled.proposer))
        };
        Some(format!("The plan: proposal {}, by {by}\n{plan}", tabled.number))
    });
    let parts = [
        Some(style(ending(record)).bold().to_string()),
        Some(plan.unwrap_or_else(|| "No plan was adopted.".into())),
        votes(record),
        analysis(record),
        ratings(record),
        answers(record),
    ];
    let parts: Vec<String> =
        parts.into_iter().flatten().chain([wrap(&tokens(record), "")]).collect();
    format!("\n{}", parts.join("\n\n"))
}

fn ending(record: &Record) -> String {
    let turns = count(record.row.turns, "turn");
    let reason = record.row.end_reason.as_ref().and_then(|reason| reason.parse().ok());
    let how = match reason {
        Some(EndReason::Consensus) => "Consensus",
        Some(EndReason::Adopted) => "Ended on adopting a plan, without consensus,",
        Some(EndReason::MaxTurns) => "No consensus: the turn limit was reached",
        Some(EndReason::MaxRounds) => "No consensus: the round limit was reached",
        Some(EndReason::TimeLimit) => "No consensus: the time limit was reached",
        Some(EndReason::Stalled) => "No consensus: the meeting stalled",
        Some(EndReason::Arbitrated) => "No consensus: settled by arbitration",
        Some(EndReason::Stopped) => "No consensus: the meeting was stopped",
        Some(EndReason::NoDiscussion) => return "There was no discussion.".into(),
        Some(_) => "Ended",
        None => {
            let state = if record.row.status == Status::Failed { "Failed" } else { "Unfinished" };
            let turn = record.row.turns;
            let id = &record.row.meeting_id;
            return format!("{state} in turn {turn}. To carry on: tourmeet resume {id}");
        }
    };
    format!("{how} after {turns}.")
}

fn votes(record: &Record) -> Option<String> {
    let scenario = &record.scenario;
    let people: Vec<String> = scenario.participants.iter().map(|p| inert(p.name())).collect();
    let columns = if people.len() > MOST_COLUMNS { &["Votes".to_owned()][..] } else { &people };
    let header =
        ["Proposal"].into_iter().chain(columns.iter().map(String::as_str)).chain(["Result"]);
    let mut table = table(&header.collect::<Vec<_>>());
    let closings = record.events.iter().filter_map(|event| {
        let Body::VoteClosed { adopted, ballots, .. } = &event.body else { return None };
        Some((adopted, ballots))
    });
    for (tabled, (adopted, ballots)) in record.proposals().zip(closings) {
        if tabled.proposer == SeatId::RECOMMENDER {
            continue;
        }
        let vote = |seat| {
            let ballot =
                ballots.iter().find(|(voter, _)| *voter == seat).map(|(_, ballot)| *ballot);
            cell(ballot, seat == tabled.proposer)
        };
        let mut cells: Vec<String> = SeatId::all(people.len()).map(vote).collect();
        if people.len() > MOST_COLUMNS {
            let named = people.iter().zip(&cells).map(|(name, cell)| format!("{name}: {cell}"));
            cells = vec![named.collect::<Vec<_>>().join(", ")];
        }
        let result = if *adopted { "adopted" } else { "not adopted" };
        table.add_row([tabled.number.to_string()].into_iter().chain(cells).chain([result.into()]));
    }
    (!table.is_empty()).then(|| table.trim_fmt())
}

fn cell(ballot: Option<Ballot>, proposed: bool) -> String {
    let vote = ballot.map(|ballot| ballot.score().map_or(ballot.name().into(), |s| s.to_string()));
    match (vote, proposed) {
        (Some(vote), true) => format!("{vote} (proposed)"),
        (None, true) => "proposed".into(),
        (vote, false) => vote.unwrap_or_else(|| "-".into()),
    }
}

fn ratings(record: &Record) -> Option<String> {
    let mut table = table(&["Rating", "Of 10", "By", "Reason"]);
    for event in &record.events {
        let Body::Rated { seat, rating } = &event.body else { continue };
        let by = match rating.source {
            RatingSource::Utility => "utility".into(),
            RatingSource::Judge => {
                format!("judge, {}", rating.model.as_deref().unwrap_or_default())
            }
            RatingSource::Human => "themselves".into(),
            RatingSource::Remote => "remote program".into(),
            RatingSource::OwnModel => "own model".into(),
            _ => unreachable!(),
        };
        for (at, (metric, score)) in rating.scores.iter().enumerate() {
            let what =
                if *seat == SeatId::JUDGE { metric.name() } else { record.scenario.name(*seat) };
            table.add_row(
                [what, &score.to_string(), &by, if at == 0 { &rating.reason } else { "" }]
                    .map(inert),
            );
        }
    }
    (!table.is_empty()).then(|| table.trim_fmt())
}

fn answers(record: &Record) -> Option<String> {
    let mut table = table(&["Question", "Who", "Answer", "Reason"]);
    for event in &record.events {
        let Body::Questioned { seat, asked, answer, reason } = &event.body else { continue };
        let answer = match answer {
            Some(AnswerValue::Number(number)) => number.to_string(),
            Some(AnswerValue::Text(text)) => text.clone(),
            None => "(none)".into(),
        };
        table
            .add_row([&asked.question.id, record.scenario.name(*seat), &answer, reason].map(inert));
    }
    (!table.is_empty()).then(|| table.trim_fmt())
}

fn tokens(record: &Record) -> String {
    let totals = record.totals();
    if totals.calls == 0 {
        return "Tokens: none; no model was called.".into();
    }
    let failed = record.events.iter().filter(
        |event| matches!(event.body, Body::Failed { task, .. } if task != TaskKind::Rating),
    );
    format!("Tokens: {}. {}.", spending(totals), count(failed.count(), "failed action"))
}
