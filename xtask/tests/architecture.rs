//! Holds the manifests to the table in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const MOST_LINES: usize = 7_000;

/// Libraries that do one kind of I/O, and the only crates that may use each.
const CONFINED: &[(&str, &[&str])] = &[
    ("sqlx", &["store", "testing"]),
    ("reqwest", &["llm", "places", "search"]),
    ("tokio", &["llm", "search", "store", "analytics", "runner", "server", "cli", "python"]),
    ("pyo3", &["python"]),
    ("minijinja", &["agents", "export", "server"]),
    ("axum", &["server"]),
    ("polars", &["analytics"]),
    ("clap", &["cli"]),
    ("console", &["cli", "render"]),
];

fn dependencies() -> BTreeMap<String, BTreeSet<String>> {
    let manifest = |folder: fs::DirEntry| {
        let text = fs::read_to_string(folder.path().join("Cargo.toml")).expect("a manifest");
        let manifest: toml::Table = text.parse().expect("valid TOML");
        let used = manifest["dependencies"].as_table().expect("a table").keys().cloned().collect();
        (folder.file_name().to_string_lossy().into_owned(), used)
    };
    fs::read_dir(format!("{ROOT}/crates")).expect("the crates").flatten().map(manifest).collect()
}

#[test]
fn crates_depend_on_what_the_architecture_page_says() {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let row = |line: &str| {
        let cells: Vec<&str> = line.strip_prefix("| `")?.split(" | ").collect();
        let used = cells.get(2)?.split(", ").filter(|name| *name != "nothing");
        Some((cells[0].trim_matches('`').to_owned(), used.map(String::from).collect()))
    };
    let table = page.split("\n## ").find(|section| section.starts_with("Crates")).unwrap();
    let documented: BTreeMap<String, BTreeSet<String>> = table.lines().filter_map(row).collect();
    let ours = |used: BTreeSet<String>| {
        used.iter().filter_map(|name| Some(name.strip_prefix("tourmeet-")?.to_owned())).collect()
    };
    let actual: BTreeMap<_, _> =
        dependencies().into_iter().map(|(n, used)| (n, ours(used))).collect();
    assert_eq!(actual, documented);
}

#[test]
fn each_kind_of_io_stays_in_its_crates() {
    for (name, used) in dependencies() {
        for (library, allowed) in CONFINED {
            assert!(!used.contains(*library) || allowed.contains(&&*name), "{name} uses {library}");
        }
    }
}

fn lines_of_rust(path: &Path) -> usize {
    if path.is_dir() {
        let entries = fs::read_dir(path).expect("a folder").flatten();
        entries.map(|entry| lines_of_rust(&entry.path())).sum()
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        fs::read_to_string(path).expect("a source file").lines().count()
    } else {
        0
    }
}

#[test]
fn no_crate_is_too_long_to_read() {
    for name in dependencies().keys() {
        let lines = lines_of_rust(Path::new(&format!("{ROOT}/crates/{name}/src")));
        assert!((1..=MOST_LINES).contains(&lines), "{name} has {lines} lines; split it by job");
    }
}
