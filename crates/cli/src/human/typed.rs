//! A move as a line: `verb argument -- words`.

use std::path::Path;

use console::style;
use serde_json::{Value, json};
use tourmeet_runner::names::{choose, list};
use tourmeet_runner::{Cue, Move, Problems, Scenario, TaskKind};

use crate::terminal::inert;

pub(super) fn prompt(cue: &Cue, scenario: &Scenario) -> String {
    let name = scenario.name(cue.seat);
    let heading = match (&cue.question, cue.task) {
        (Some((asker, question)), _) => {
            format!("{name}, {} asks: {question}", scenario.name(*asker))
        }
        (_, TaskKind::Rating) => format!("{name}, how satisfied are you with the result?"),
        _ => format!("{name}, it is your turn. Type one of:"),
    };
    let forms = cue
        .actions
        .iter()
        .map(|action| format!("\n       {}", inert(&form(action, cue, scenario))));
    format!("\n{}{}", style(inert(&heading)).bold(), style(forms.collect::<String>()).dim())
}

fn form(action: &str, cue: &Cue, scenario: &Scenario) -> String {
    let rest = match action {
        "search" => "WORDS".into(),
        "ask" => "NAME -- QUESTION".into(),
        "reflect" | "answer" => "WORDS".into(),
        "propose" if scenario.decision.is_some() => "OPTION; OPTION; … [-- WORDS]".into(),
        "propose" => "PLACE; PLACE; … [-- WORDS], or an itinerary FILE [-- WORDS]".into(),
        "score" | "rate" => "1-10 [-- WORDS]".into(),
        "invite" => {
            format!(
                "NAME [-- WORDS], among {}",
                list(cue.eligible.iter().map(|seat| scenario.name(*seat)))
            )
        }
        "pick" => {
            format!("NUMBER [-- WORDS], among {}", list(cue.among.iter().map(u32::to_string)))
        }
        _ => "[WORDS]".to_owned(),
    };
    format!("{action} {rest}")
}

/// Where only one action is legal, its verb may be left out.
pub(super) fn read(line: &str, cue: &Cue, scenario: &Scenario) -> Result<Move, Vec<String>> {
    let line = line.trim();
    let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let (action, rest) = match (choose(verb, &cue.actions, "an action now"), &cue.actions[..]) {
        (Ok(at), actions) => (actions[at], rest),
        (_, [only]) => (*only, line),
        (Err(error), _) => return Err(vec![error.0]),
    };
    let (argument, words) = rest.split_once("--").unwrap_or((rest, ""));
    let number = || {
        argument.trim().parse().map_err(|_| vec![format!("type {}", form(action, cue, scenario))])
    };
    let mut typed = Move::default();
    (typed.action, typed.message) = (action.into(), words.into());
    match action {
        "search" => typed.query = argument.into(),
        "ask" | "invite" => typed.target = argument.trim().into(),
        "score" | "rate" => typed.score = number()?,
        "pick" => typed.proposal = number()?,
        "propose" => typed.plan = plan(argument.trim(), scenario)?,
        _ => typed.message = rest.trim_start().trim_start_matches("--").into(),
    }
    Ok(typed)
}

fn plan(typed: &str, scenario: &Scenario) -> Result<Value, Vec<String>> {
    let parts = typed.split(';').map(str::trim).filter(|part| !part.is_empty());
    let is_file = [".toml", ".json", ".yaml", ".yml"].iter().any(|end| typed.ends_with(end));
    Ok(match &scenario.decision {
        _ if is_file => {
            Move::plan_in(Path::new(typed)).map_err(|problem| vec![problem.to_string()])?
        }
        Some(_) => json!({"choices": parts.collect::<Value>()}),
        None => parts.map(|name| json!({"name": name})).collect(),
    })
}

pub(super) fn faults(problems: &Problems) -> Vec<String> {
    let is_sentence =
        |message: &str| message.starts_with(char::is_uppercase) || message.ends_with('.');
    let told = problems.0.iter().map(|problem| match is_sentence(&problem.message) {
        true => problem.message.clone(),
        false => format!("{} {}", problem.key, problem.message),
    });
    told.collect()
}
