//! Files that are too large, or that have too many faults.

use crate::{Folder, offline, read};

const PAIR: &str = "participants = [{ name = 'Ana' }, { name = 'Ben' }]\n";

fn refusal(name: &str, text: &str) -> String {
    read(name, text).expect_err("a refusal").to_string()
}

fn unknown_keys(count: usize) -> String {
    (0..count).map(|n| format!("key{n} = 1\n")).collect()
}

#[test]
fn a_great_many_small_tables_are_refused_in_each_format() {
    let dotted = |n| format!("k{n}{} = 1\n", ".a".repeat(25));
    for (name, text) in [
        ("headers.toml", "[[a]]\n".repeat(600_000)),
        ("inline.toml", format!("a = [{}]", "{},".repeat(999_000))),
        ("dotted.toml", (0..11_000).map(dotted).collect()),
        ("objects.json", format!("[{}{{}}]", "{},".repeat(999_000))),
        ("lists.json", format!("[{}[]]", "[],".repeat(999_000))),
        ("flow.yaml", "- {}\n".repeat(600_000)),
        ("block.yaml", "- - - - - - - - - - a:\n".repeat(26_000)),
    ] {
        assert!(refusal(name, &text).contains("has over 250000 tables and lists"), "{name}");
    }
}

#[test]
fn a_great_many_keys_are_refused() {
    assert!(refusal("keys.toml", &"a=1\n".repeat(1_300_000)).contains("has over 1200000 keys"));
}

#[test]
fn dots_and_brackets_in_toml_text_are_no_tables() {
    let loaded = read("prose.toml", &format!("title = '{}'\n{PAIR}", "a.[".repeat(130_000)));
    assert_eq!(loaded.unwrap().scenarios[0].title.len(), 390_000);
}

#[test]
fn faults_after_the_hundredth_are_counted() {
    let faults = |count| read("s.toml", &(unknown_keys(count) + PAIR)).unwrap_err().0;
    assert_eq!(faults(100).len(), 100);
    assert_eq!(faults(101)[100].message, "And 1 more fault; mend these, and check again");
    let many = faults(250);
    assert_eq!((many.len(), &*many[0].key, &*many[99].key), (101, "key0", "key99"));
    assert_eq!(many[100].to_string(), "s.toml: And 150 more faults; mend these, and check again");
}

#[test]
fn the_first_faults_in_the_file_are_shown_whichever_are_found_first() {
    let person = |n| format!("[[participants]]\nname = 'P{n}'\nrole = 'x'\nseed = 'x'\n");
    let text = unknown_keys(10) + &(0..60).map(person).collect::<String>();
    let faults = read("s.toml", &text).unwrap_err().0;
    assert_eq!((&*faults[0].key, &*faults[99].key), ("key0", "participants[44].seed"));
    assert!(faults[100].message.starts_with("And 30 more faults;"));
}

#[test]
fn reading_stops_in_a_file_that_is_all_faults() {
    let said = refusal("s.toml", &(unknown_keys(6_000) + PAIR));
    assert!(said.contains("And 4901 more faults, and the rest was not read"), "{said}");
}

#[test]
fn a_fault_shows_no_control_from_the_file() {
    let said = refusal("s.toml", &format!("\"a\\u001b\\u202e\" = 1\n{PAIR}"));
    assert!(said.starts_with("s.toml:1:1: a\u{fffd}\u{fffd}: is not a known key"), "{said}");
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
        let err = refusal(name, &content);
        assert!(err.contains(limit), "{err}");
    }
}

#[test]
fn each_limit_is_named_in_its_refusal() {
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    let doubling = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let people = (0..101).map(|n| format!("- name: P{n}\n")).collect::<String>();
    let factor = |name| format!("factors.{name} = {:?}\n", Vec::from_iter(1..=30));
    let cases = [
        ("large.toml", " ".repeat(33 << 20), "is over 32 MB"),
        ("many.json", format!("[{}0]", "0,".repeat(2_000_000)), "over 2000000 lines"),
        ("dots.toml", format!("{}a = 1\n", "a.".repeat(20)).repeat(100_000), "over 2000000 lines"),
        ("lists.yaml", format!("{}a\n", "- ".repeat(20)).repeat(100_000), "over 2000000 lines"),
        ("deep.json", nested("[", "]"), "deep"),
        ("deep.toml", format!("a = {}", nested("[", "]")), "deep"),
        ("deep.yaml", nested("[", "]"), "deep"),
        ("dashes.yaml", "- ".repeat(100_000), "deep"),
        ("laughs.yaml", format!("a0: &a0 [x]\n{}", doubling.collect::<String>()), "aliases copy"),
        (
            "echo.yaml",
            format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(99)),
            "aliases copy",
        ),
        ("long.toml", "scenarios.generate = 10000\nrepeat = 1001".into(), "over 10000000 meetings"),
        ("crowd.yaml", format!("participants:\n{people}"), "at most 100 people"),
        (
            "wide.toml",
            format!("scenarios.generate = 10000\n{}{}", factor("max_turns"), factor("max_rounds")),
            "over 100000 scenarios",
        ),
    ];
    for (file, text, said) in cases {
        let folder = Folder::new().file(file, text);
        let err = folder.load(file, &offline(&[])).unwrap_err().to_string();
        assert!(err.contains(file) && err.contains(said), "{err}");
    }
}
