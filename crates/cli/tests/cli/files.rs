//! Scenario files, good and bad.

use crate::mock::{Server, WithWorkspace};
use crate::workspace::{LISBON, Workspace};

const TOML: &str = r#"
title = "Hills"
places = "lisbon"
constraints = { travel_date = 2027-04-17, start = 09:00:00, end = 17.30, budget = 60 }
settings = { voting_rule = { name = "least_misery", floor = 3 }, max_turns = 2, balanced_turns = false }
participants = [
    { name = "Zoë", tone = "dry", profile = { economy = 0.5, vetoes = ["zoo"] } },
    { name = "Li", profile = { economy = 0.5, vetoes = ["zoo"] } },
]
"#;

const YAML: &str = "
title: Hills
places: Lisbon
constraints: {travel_date: 17 April 2027, time_window_start: 9am, time_window_end: 17:30, budget: €60}
settings: {voting_rule: Least Misery, floor: '3.0', max_turns: '2', balanced_turns: no, time_limit: ~}
participants:
  - {name: Zoë, speaking_style: dry, profile: &frugal {economy: '0,5', vetoes: Zoos}}
  - name: ' Li '
    profile:
      <<: *frugal
";

const JSON: &str = r#"{"meetings": [{ // as exported
  "Title": "Hills", "places": "lisbon",
  "constraints": {"travel_date": "17.04.2027", "start": "9:00 AM", "end": "5:30 pm", "budget": "60 eur"},
  "settings": {"voting_rule": "least-misery", "floor": 3, "max_turns": 2.0, "balanced_turns": "FALSE"},
  "participants": [
    {"name": "Zoë", "tone": "dry", "role": "Attendee", "profile": {"economy": 0.5, "vetoes": ["zoo"]}},
    {"name": "Li", "model": null, "profile": {"economy": "0.5", "vetoes": ["zoo"],}},
  ]}]}"#;

#[test]
fn one_scenario_in_any_format_and_spelling_is_one_meeting() {
    let windows = format!("\u{feff}{}", TOML.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let workspace =
        (Workspace::new().file("a.toml", TOML).file("b.yaml", YAML).file("c.json", JSON))
            .file("bom.TOML", windows)
            .file("utf16.toml", utf16)
            .file("pasted.toml", TOML.replace('ë', "e\u{308}").replace(" = ", "\u{a0}= "));
    for file in ["a.toml", "b.yaml", "c.json", "bom.TOML", "utf16.toml", "pasted.toml"] {
        let ran = workspace.run(&format!("run {file} --json")).exits(0);
        // Pinned: a change of this id would orphan the meetings that users have stored.
        assert_eq!(ran.json()[0]["meeting_id"], "4b9cd528fb812ff4", "{file}");
    }
}

#[tokio::test]
async fn every_fault_is_reported_at_once_before_any_call() {
    let scenario = r#"title = "Faults"
budget = "$100"

[constraints]
travel_date = "04/05/2027"
time_window_end = "25:10"

[settings]
turn_rule = "facilitating"
voting_rule = "single_decider"
single_decider = "Anna"
vote_turn_rule = "paralel"
max_turns = 0

[[participants]]
name = "Ana"
personalty = "calm"
model = "openai/gpt-5.4-mini"
system_prompt = "You are {nmae}."

[[participants]]
name = "ANA"
goals = "Eat"
personal_goals = "Sleep"

[[participants]]
name = "Cy"
model = "vlm/qwen"
temperature = "hot"
"#;
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("bad.toml", scenario).variable("OPENAI_API_KEY", "");
    insta::assert_snapshot!(workspace.run("run bad.toml").exits(2).err);
    assert_eq!(server.requests().await.len(), 0);
    assert!(!workspace.folder.path().join("tourmeet.db").exists());
}

#[test]
fn faults_in_flags_profiles_and_catalogues_name_their_source() {
    let workspace = (Workspace::new().file("lisbon.toml", LISBON))
        .file("own.csv", "name,price\nZoo,1.500 €\n")
        .file("syntax.json", "{\n  \"title\": “Day”\n")
        .file("syntax.yaml", "title: Day\n participants: []\n")
        .file("twice.json", r#"{"participants": [{"name": "A", "name": "B"}, "Cy"]}"#)
        .file("latin1.toml", b"\ntitle = \"Bel\xe9m\"")
        .file("empty.yaml", "");
    let commands = [
        "run lisbon.toml",
        "run lisbon.toml --model rules",
        "run lisbon.toml --model gpt-4o",
        "run lisbon.toml --model vllm/2/Qwen/Qwen3.5-9B",
        "check lisbon.toml --set turn_rule=random --set participants.7.role=x --set oops",
        "check lisbon.toml --set places=own.csv",
        "check lisbon.toml --set places=tokio",
        "check lisbon.toml --set places=tokyo",
        "demo --set participants.*.profile.vetoes=[hily] --set participants.0.profile.must_see=Alfamma",
        "demo --set constraints.start=02:00 --set constraints.end=02:10",
        "check syntax.json",
        "check syntax.yaml",
        "check twice.json",
        "check latin1.toml",
        "check empty.yaml",
        "check own.csv",
    ];
    let report = |command: &str| format!("$ {command}\n{}", workspace.run(command).exits(2).err);
    insta::assert_snapshot!(commands.map(report).join("\n"));
}

#[test]
fn check_needs_no_key() {
    let workspace = Workspace::new().file("lisbon.toml", LISBON);
    workspace.run("check lisbon.toml --model openai/x").exits(0);
}

#[test]
fn files_past_a_limit_are_refused() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(","));
    let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    let crowd: Vec<String> = (0..101).map(|n| format!("{{name: P{n}}}")).collect();
    for (name, content, limit) in [
        ("bomb.yaml", bomb, "aliases copy over"),
        ("deep.yaml", "- ".repeat(10_000), "nested over"),
        ("deep.json", "[".repeat(100_000), "cannot be read as JSON"),
        ("deep.toml", format!("a = {}", "[".repeat(100_000)), "cannot be read as TOML"),
        ("crowd.yaml", format!("participants: [{}]", crowd.join(",")), "at most 100 people"),
    ] {
        let err = Workspace::new().file(name, content).run(&format!("check {name}")).exits(2).err;
        assert!(err.contains(limit), "{err}");
    }
}

#[test]
fn a_catalogues_unknown_columns_are_named_if_it_lacks_hours_or_prices() {
    let notes = |header: &str| {
        let scenario = "places = 'p.csv'\nparticipants = [{ name = 'Ana' }, { name = 'Ben' }]";
        let workspace = Workspace::new().file("s.toml", scenario);
        workspace.file("p.csv", format!("{header}\nMuseum")).run("check s.toml").exits(0).err
    };
    assert!(notes("name,hours,Eintritt").contains("ignores \"Eintritt\""));
    assert!(!notes("name,Opening times,Entry fee,Visited").contains("ignores"));
    assert!(notes("name,hours,price,tgas").contains("did you mean `tags`?"));
}

#[tokio::test]
async fn a_catalogues_comment_is_shown_and_changes_no_meeting() {
    let run = async |comment: &str| {
        let csv = format!("{comment}name,tags,price\nZoo,zoo,5\nPark,park,0\nFort,history,3\n");
        let workspace = Workspace::new().file("s.toml", TOML).file("p.csv", csv);
        let said = workspace.run("run s.toml --set places=p.csv").exits(0).out;
        (said, workspace.sql("SELECT meeting_id, scenario_id, root_seed FROM meetings").await)
    };
    let (said, ids) = run("# From the tourist office\n").await;
    assert!(said.contains("From the tourist office"), "{said}");
    assert_eq!(ids, run("").await.1);
}

#[test]
fn a_comma_that_may_mark_decimals_is_refused_in_rates_and_model_prices() {
    let workspace = Workspace::new()
        .file("s.toml", TOML)
        .file("c.toml", "prices.'vllm/m' = { input = '0,075', output = '1,250' }");
    let rate = "--set constraints.budget=$60 --set constraints.exchange_rates.EUR=1,085";
    for flags in [rate, "--config c.toml"] {
        let err = workspace.run(&format!("check s.toml {flags}")).exits(2).err;
        assert!(err.contains("the comma may mark") && err.lines().count() == 1, "{err}");
    }
    workspace.run(&format!("check s.toml {rate}0")).exits(0);
}

#[tokio::test]
async fn free_text_constraints_and_unknown_braces_reach_the_model_as_they_were_typed() {
    let scenario = r#"
        constraints = "Nothing with stairs."
        participants = [{ name = "Ana", system_prompt = "Be {name}. Sign as {signature}." }, { name = "Ben" }]"#;
    let server = Server::scripted([]).await;
    let workspace = server.workspace().file("paper.toml", scenario);
    let err = workspace.run("run paper.toml --model vllm/m").exits(0).err;
    assert!(err.contains("is free text") && err.contains("is not a placeholder"), "{err}");
    let sent: Vec<String> = server.bodies().await.iter().map(ToString::to_string).collect();
    assert!(sent[0].contains("Be Ana. Sign as {signature}."), "{}", sent[0]);
    for seat in ["Be Ana.", "You are Ben"] {
        let first = sent.iter().find(|body| body.contains(seat)).unwrap();
        assert!(first.contains("Nothing with stairs (not checked automatically)"), "{first}");
    }
}
