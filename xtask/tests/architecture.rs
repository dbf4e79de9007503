//! Holds the manifests to the table in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// Libraries that do one kind of I/O, and the only crates that may use each.
const CONFINED: &[(&str, &[&str])] = &[
    ("sqlx", &["store"]),
    ("reqwest", &["llm", "search"]),
    ("tokio", &["llm", "search", "store", "runner", "server", "cli", "python"]),
    ("pyo3", &["python"]),
    ("minijinja", &["agents", "server"]),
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
