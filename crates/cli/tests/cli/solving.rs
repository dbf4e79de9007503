//! `solve`.

use serde_json::{Value, json};

use crate::workspace::{LISBON, Workspace};

macro_rules! case {
    ($name:literal) => {
        (
            include_str!(concat!("../../../../fixtures/decisions/", $name, ".json")),
            include_str!(concat!("../../../../fixtures/decisions/", $name, ".expected.json")),
        )
    };
}

fn assert_matches(found: &Value, expected: &Value) {
    match (expected, found.as_f64().zip(expected.as_f64())) {
        (Value::Object(fields), _) => {
            fields.iter().for_each(|(key, value)| assert_matches(&found[key], value))
        }
        (_, Some((found, expected))) => {
            assert!((found - expected).abs() < 1e-9, "{found} is not {expected}")
        }
        _ => assert_eq!(found, expected),
    }
}

#[test]
fn the_solved_cases_match() {
    for (scenario, expected) in [case!("family_trip"), case!("weekend")] {
        let workspace = Workspace::new().file("case.json", scenario);
        assert_matches(
            &workspace.run("solve case.json --json").exits(0).json()[0],
            &serde_json::from_str(expected).unwrap(),
        );
        assert_eq!(
            workspace.run("run case.json --json").exits(0).json()[0]["end_reason"],
            "consensus"
        );
    }
}

#[test]
fn a_space_too_large_to_solve_gets_the_best_found_and_says_so() {
    let mut state = 1_u64;
    let mut draw = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 54) as f64 / 1024.0
    };
    let (issues, options) = ((0..30).map(|n| format!("i{n}")), (0..10).map(|n| format!("o{n}")));
    let mut values = || {
        issues
            .clone()
            .map(|issue| (issue, options.clone().map(|option| (option, draw())).collect::<Value>()))
            .collect::<Value>()
    };
    let people: Value = (0..8).map(|n| json!({"name": format!("P{n}"), "profile": {"values": values(), "reservation": 0.5}})).collect();
    let issues: Value = issues
        .map(|name| json!({"name": name, "options": options.clone().collect::<Value>()}))
        .collect();
    let workspace = Workspace::new()
        .file("vast.json", json!({"issues": issues, "participants": people}).to_string());
    let solved = workspace.run("solve vast.json --json").exits(0).json().remove(0);
    assert_eq!(
        json!([
            solved["exact"],
            solved["outcomes"].as_f64().map(f64::log10),
            solved["pareto_size"]
        ]),
        json!([false, 30.0, null])
    );
    assert!(solved["egalitarian"]["value"].as_f64() > Some(0.6), "{solved}");
    let out = workspace.run("run vast.json").exits(0).out;
    assert!(
        out.contains("Consensus")
            && out.contains("of the best found")
            && !out.contains("Pareto-optimal"),
        "{out}"
    );
}

#[test]
fn solve_shows_the_optima_or_the_clash_and_refuses_what_it_cannot_solve() {
    let workspace = Workspace::new().file("lisbon.toml", LISBON);
    workspace.run("init car").exits(0);
    let commands = [
        "solve car.toml",
        "solve car.toml --set participants.0.profile.reservation=0.8 --set participants.1.profile.reservation=0.7",
        "solve car.toml --set participants.0.profile.vetoes=[estate,suv,van,red]",
        "solve car.toml --set participants.0.profile=",
        "solve lisbon.toml",
    ];
    let report = |command: &str| {
        let ran = workspace.run(command);
        format!("$ {command}\n{}{}exit {}\n", ran.out, ran.err, ran.code)
    };
    insta::assert_snapshot!(commands.map(report).join("\n"));
}

#[test]
fn a_tour_for_which_no_plan_is_found_is_not_said_to_have_a_clash() {
    let demands = "--set participants.*.profile.reservation=0.8 --set settings.max_turns=9";
    let out = Workspace::new().run(&format!("demo {demands}")).exits(0).out.replace('\n', " ");
    assert!(out.contains("could not prove that there is nothing"), "{out}");
    assert!(!out.contains("cannot all hold") && !out.contains("cannot be met"), "{out}");
}
