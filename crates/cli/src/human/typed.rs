//! Prompts for a move and reads it from a line, which has the form `verb argument -- words`.

use std::path::Path;

use console::style;
use serde_json::{Value, json};
use tourmeet_runner::names::{choose, list};
use tourmeet_runner::{
    ActionKind, Argument, Cue, Matter, Move, Problems, Scenario, TaskKind, Verb,
};

use super::trip::{trip_form, trip_plan};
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

/// What a person types between a verb and its `--`.
enum Operand {
    /// There is nothing but the message.
    None,
    /// The argument of an action, as the table of actions has it.
    Argument(Argument),
    Plan,
    Invitee,
    ProposalNumber,
}

impl Operand {
    fn of(verb: Verb) -> Self {
        match verb {
            Verb::Act(ActionKind::Propose) => Self::Plan,
            Verb::Act(kind) => kind.spec().argument.map_or(Self::None, Self::Argument),
            Verb::Answer => Self::None,
            Verb::Invite => Self::Invitee,
            Verb::Pick => Self::ProposalNumber,
            Verb::Rate => Self::Argument(Argument::Score),
        }
    }
}

/// Shows how to type one of a cue's actions.
fn form(action: &str, cue: &Cue, scenario: &Scenario) -> String {
    let Ok(verb) = action.parse() else { return action.into() };
    // A move that leaves the turn open is made only for the sake of its words.
    let are_words_optional = matches!(verb, Verb::Act(kind) if kind.ends_turn());
    let rest = match Operand::of(verb) {
        Operand::None if are_words_optional => "[WORDS]".to_owned(),
        Operand::None | Operand::Argument(Argument::Query) => "WORDS".into(),
        Operand::Argument(Argument::Target) => "NAME -- QUESTION".into(),
        Operand::Argument(Argument::Score) => "1-10 [-- WORDS]".into(),
        Operand::Plan => match scenario.matter() {
            Matter::Tour(constraints) if constraints.is_trip() => trip_form(&constraints),
            Matter::Tour(_) => "PLACE; PLACE; … [-- WORDS], or an itinerary FILE [-- WORDS]".into(),
            Matter::Decision(_) => "OPTION; OPTION; … [-- WORDS]".into(),
        },
        Operand::Invitee => {
            let eligible = list(cue.eligible.iter().map(|seat| scenario.name(*seat)));
            format!("NAME [-- WORDS], among {eligible}")
        }
        Operand::ProposalNumber => {
            format!("NUMBER [-- WORDS], among {}", list(cue.among.iter().map(u32::to_string)))
        }
    };
    format!("{action} {rest}")
}

/// Reads a move from a line. Where only one action is legal, its verb may be left out.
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
    typed.action = action.into();
    typed.message = words.into();
    match action.parse().map_or(Operand::None, Operand::of) {
        Operand::None => typed.message = rest.trim_start().trim_start_matches("--").into(),
        Operand::Argument(Argument::Query) => typed.query = argument.into(),
        Operand::Argument(Argument::Target) | Operand::Invitee => {
            typed.target = argument.trim().into();
        }
        Operand::Argument(Argument::Score) => typed.score = number()?,
        Operand::ProposalNumber => typed.proposal = number()?,
        Operand::Plan => typed.plan = plan(argument.trim(), scenario)?,
    }
    Ok(typed)
}

fn plan(typed: &str, scenario: &Scenario) -> Result<Value, Vec<String>> {
    let parts = typed.split(';').map(str::trim).filter(|part| !part.is_empty());
    let is_file = [".toml", ".json", ".yaml", ".yml"].iter().any(|end| typed.ends_with(end));
    if is_file {
        return Move::plan_in(Path::new(typed)).map_err(|problem| vec![problem.to_string()]);
    }
    Ok(match scenario.matter() {
        Matter::Decision(_) => json!({"choices": parts.collect::<Value>()}),
        Matter::Tour(constraints) if constraints.is_trip() => trip_plan(parts),
        Matter::Tour(_) => parts.map(|name| json!({"name": name})).collect(),
    })
}

pub(super) fn faults(problems: &Problems) -> Vec<String> {
    let is_sentence =
        |message: &str| message.starts_with(char::is_uppercase) || message.ends_with('.');
    let lines = problems.0.iter().map(|problem| {
        if is_sentence(&problem.message) {
            problem.message.clone()
        } else {
            format!("{} {}", problem.key, problem.message)
        }
    });
    lines.collect()
}
