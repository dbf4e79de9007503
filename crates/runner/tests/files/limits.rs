//! Files that are too large, or that have too many faults.

use crate::read;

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
    let study = read("prose.toml", &format!("title = '{}'\n{PAIR}", "a.[".repeat(130_000)));
    assert_eq!(study.unwrap().scenarios()[0].title.len(), 390_000);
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
