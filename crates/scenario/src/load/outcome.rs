//! Reads a proposal in a decision. Its `choices` are a list of options, or a table of them by
//! issue.

use tourmeet_core::{Term, names};
use tourmeet_decision::{Decision, Outcome};
use tourmeet_document::Field;

pub(crate) fn read(root: &Field, decision: &Decision) -> Outcome {
    let Some(field) = root.table("at the top of the plan").get("choices") else {
        root.fault("has no `choices`; give an option for each issue");
        return Outcome::default();
    };
    choices(&field, decision)
}

pub(super) fn choices(field: &Field, decision: &Decision) -> Outcome {
    let issues: Vec<&str> = decision.issues.iter().map(|issue| &*issue.name).collect();
    let of_issue = |(issue, option): (&str, Field)| {
        let at = names::choose(issue, &issues, "an issue").map_err(|e| option.fault(e)).ok()?;
        let option = option.read(|typed| decision.issues[at].choose(typed))?;
        Some(Term { issue: at as u16, option })
    };
    let terms: Vec<Option<Term>> = if field.is_table() {
        field.pairs().into_iter().map(of_issue).collect()
    } else {
        field.list().iter().map(|option| option.read(|typed| decision.term(typed))).collect()
    };
    let mut outcome = Outcome { choices: vec![0; issues.len()] };
    for (at, issue) in (0..).zip(issues) {
        match terms.iter().flatten().filter(|term| term.issue == at).collect::<Vec<_>>()[..] {
            [only] => outcome.set(*only),
            [] if terms.contains(&None) => {}
            _ => field.fault(format!("needs exactly one option for {issue}")),
        }
    }
    outcome
}
