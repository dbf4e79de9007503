//! Reads CaSiNo (Chawla and others, NAACL 2021), in which two campers share out food, water and firewood.
//!
//! What they said to each other is left out, since it would give the outcome away.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use tourmeet_core::names;
use tourmeet_document::{Problem, read_large_text};

use crate::Imported;

const ISSUES: [&str; 3] = ["Food", "Water", "Firewood"];
const PACKAGES: u32 = 3;
/// Each priority, with the points for one package and how it is said.
const PRIORITIES: [(&str, u32, &str); 3] =
    [("High", 5, "matters most"), ("Medium", 4, "comes second"), ("Low", 3, "matters least")];
const POINTS_FOR_NO_DEAL: f64 = 5.0;
const MOST_POINTS: f64 = 36.0;
/// The five answers, which are spread evenly from 1 to 10.
const SATISFACTION: [&str; 5] = [
    "Extremely dissatisfied",
    "Slightly dissatisfied",
    "Undecided",
    "Slightly satisfied",
    "Extremely satisfied",
];
/// Each of the Big Five, with the words for a low and for a high score on its scale from 1 to 7.
const TRAITS: [(&str, &str, &str); 5] = [
    ("extraversion", "reserved", "outgoing"),
    ("agreeableness", "critical", "warm"),
    ("conscientiousness", "easygoing about order", "dependable"),
    ("emotional-stability", "easily upset", "calm"),
    ("openness-to-experiences", "conventional", "open to new things"),
];
const NAMES: [&str; 2] = ["Camper 1", "Camper 2"];
const GOAL: &str = "Two neighbours at a campsite share out three extra packages each of food, water and \
    firewood. An option such as \"2 to 1\" gives two packages to Camper 1 and one to Camper 2. Without a deal, \
    each gets very little.";

#[derive(Deserialize)]
struct Dialogue {
    dialogue_id: Option<Value>,
    chat_logs: Vec<Turn>,
    participant_info: BTreeMap<String, Person>,
}

#[derive(Deserialize)]
struct Turn {
    text: String,
    id: String,
    #[serde(default)]
    task_data: Value,
}

#[derive(Deserialize)]
struct Person {
    value2issue: BTreeMap<String, String>,
    #[serde(default)]
    value2reason: BTreeMap<String, Option<String>>,
    #[serde(default)]
    outcomes: Value,
    #[serde(default)]
    personality: Value,
}

/// Makes a scenario of each negotiation in one of CaSiNo's JSON files.
pub fn casino(path: &Path) -> Result<Imported, Problem> {
    let file = path.display().to_string();
    let dialogues: Vec<Dialogue> =
        serde_json::from_str(&read_large_text(path)?).map_err(|error| {
            Problem::of(
                &file,
                format!("is not CaSiNo's list of dialogues ({error}); use one of its JSON files"),
            )
        })?;
    let read = |(at, dialogue): (usize, &Dialogue)| {
        scenario(dialogue, at).map_err(|why| Problem::at(&file, &format!("[{at}]"), why))
    };
    let scenarios = dialogues.iter().enumerate().map(read).collect::<Result<_, _>>()?;
    let note = "The people's chat and their demographics are left out. Their five degrees of satisfaction become 1, 3.25, 5.5, 7.75 and 10.";
    Ok(Imported { scenarios, notes: vec![note.into()] })
}

/// The name of the option that gives so many packages to the first camper.
fn option(first: u32) -> String {
    format!("{first} to {}", PACKAGES - first)
}

fn scenario(dialogue: &Dialogue, position: usize) -> Result<Value, String> {
    let people: Vec<(&String, &Person)> = dialogue.participant_info.iter().collect();
    let [(first_id, first), (_, second)] = people[..] else {
        return Err("must have two people in `participant_info`".into());
    };
    let mut observed = outcome(&dialogue.chat_logs, first_id)?;
    for (name, person) in NAMES.into_iter().zip([first, second]) {
        let Some(answer) =
            person.outcomes["satisfaction"].as_str().filter(|answer| !answer.is_empty())
        else {
            continue;
        };
        let degree = names::choose(answer, &SATISFACTION, "a degree of satisfaction")
            .map_err(|error| error.0)?;
        observed["satisfaction"][name] = json!(1.0 + 2.25 * degree as f64);
    }
    let options: Vec<String> = (0..=PACKAGES).rev().map(option).collect();
    let id = dialogue
        .dialogue_id
        .as_ref()
        .map_or(position.to_string(), |id| id.to_string().replace('"', ""));
    Ok(json!({
        "title": format!("CaSiNo {id}"),
        "global_goals": GOAL,
        "written_by": "imported from CaSiNo (Chawla and others, NAACL 2021; CC BY 4.0)",
        "issues": ISSUES.map(|name| json!({"name": name, "options": options})),
        "participants": [participant(first, 0)?, participant(second, 1)?],
        "observed": observed,
    }))
}

/// A deal stands if the last move accepts it. If the log ends in any way but that or walking away, the
/// outcome is unknown.
fn outcome(turns: &[Turn], first_id: &str) -> Result<Value, String> {
    let mut moves = turns.iter().rev().filter(|turn| {
        ["Submit-Deal", "Accept-Deal", "Reject-Deal", "Walk-Away"].contains(&&*turn.text)
    });
    let deal = match (moves.next().map(|turn| &*turn.text), moves.next()) {
        (Some("Accept-Deal"), Some(deal)) if deal.text == "Submit-Deal" => deal,
        (Some("Walk-Away"), _) => return Ok(json!({"agreed": false})),
        _ => return Ok(json!({})),
    };
    let firsts =
        &deal.task_data[if deal.id == first_id { "issue2youget" } else { "issue2theyget" }];
    let choice = |issue: &'static str| {
        let count = firsts[issue]
            .to_string()
            .trim_matches('"')
            .parse()
            .ok()
            .filter(|count| *count <= PACKAGES);
        count
            .map(|count| (issue, option(count)))
            .ok_or(format!("has a deal without a share of 0 to 3 for {issue}"))
    };
    Ok(json!({"choices": ISSUES.into_iter().map(choice).collect::<Result<Value, _>>()?}))
}

fn participant(person: &Person, seat: usize) -> Result<Value, String> {
    let mut profile = json!({"weights": {}, "reservation": POINTS_FOR_NO_DEAL / MOST_POINTS});
    let mut preferences = Vec::new();
    for (priority, points, words) in PRIORITIES {
        let issue = person.value2issue.get(priority).filter(|issue| {
            ISSUES.contains(&issue.as_str()) && profile["weights"][issue].is_null()
        });
        let issue =
            issue.ok_or("must give Food, Water and Firewood one priority each in `value2issue`")?;
        profile["weights"][issue] = json!(points);
        let share = |first: u32| {
            f64::from(if seat == 0 { first } else { PACKAGES - first }) / f64::from(PACKAGES)
        };
        profile["values"][issue] =
            (0..=PACKAGES).rev().map(|first| (option(first), share(first))).collect();
        let reason = person
            .value2reason
            .get(priority)
            .and_then(Option::as_deref)
            .map(names::inert)
            .unwrap_or_default();
        let reason =
            if reason.is_empty() { reason } else { format!(" In their own words: \"{reason}\"") };
        preferences.push(format!("{issue} {words}.{reason}"));
    }
    Ok(json!({
        "name": NAMES[seat],
        "personality": personality(&person.personality),
        "preferences": preferences.join(" "),
        "personal_goals": "Get as many of the packages that matter as possible.",
        "profile": profile,
    }))
}

fn personality(scores: &Value) -> String {
    let word = |(name, low, high): (&str, &'static str, &'static str)| match scores["big-five"]
        [name]
        .as_f64()?
    {
        score if score <= 3.0 => Some(low),
        score if score >= 5.0 => Some(high),
        _ => None,
    };
    let words = names::list(TRAITS.into_iter().filter_map(word));
    let orientation = match scores["svo"].as_str() {
        Some("prosocial") => "Cares that both sides do well.",
        Some("proself") => "Cares mainly for their own share.",
        _ => "",
    };
    let words = if words.is_empty() { words } else { format!("Is {words}.") };
    format!("{words} {orientation}").trim().into()
}
