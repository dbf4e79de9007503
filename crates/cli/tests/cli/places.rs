//! From a list of places to a meeting.

use crate::workspace::Workspace;

const LIST: &str = "Title,Category,WKT,Hours,Price\n\
    Clay Hall,museum,POINT (24.94 60.17),Tu-Su 10AM-6PM,€12\n\
    Old Fort,castle,POINT (24.95 60.171),,\n\
    Rose Walk,park,POINT (24.945 60.172),24/7,Free\n\
    Salt & Oar,restaurant,POINT (24.946 60.17),when the boats are in,from €15\n";

#[test]
fn a_list_becomes_a_meeting_whose_unknowns_are_shown() {
    let workspace = Workspace::new().file("list.csv", LIST);
    let refused = workspace.run("init --places list.csv").exits(2);
    assert!(
        refused.err.contains("list.csv:5:1: hours") && refused.err.contains("places import"),
        "{}",
        refused.err
    );
    let imported = workspace.run("places import list.csv --output port.csv --json").exits(0);
    assert_eq!(
        imported.out.trim(),
        r#"{"places":4,"with_hours":2,"with_price":3,"with_location":4,"unreadable":1,"merged":0}"#
    );
    std::fs::create_dir(workspace.folder.path().join("trip")).unwrap();
    workspace.run("init --places port.csv --output trip/tour.toml").exits(0);
    let met = workspace.run("run trip/tour.toml").exits(0).out;
    for shown in [
        "price unknown",
        "at least",
        "Confirm before travelling",
        "Old Fort: the hours and the price",
    ] {
        assert!(met.contains(shown), "{shown}: {met}");
    }
    let solved = workspace.run("solve trip/tour.toml --json").exits(0).json().remove(0);
    assert_eq!(solved["exact"], true);
    assert!(
        ["max_welfare", "nash", "egalitarian"].iter().all(|key| solved[key].is_object()),
        "{solved}"
    );
}

#[test]
fn an_import_that_fails_or_would_replace_its_source_changes_no_file() {
    let workspace =
        Workspace::new().file("list.csv", LIST).file("old.csv", "kept").file("bad.kml", "<a>");
    workspace.run("places import list.csv bad.kml --output old.csv").exits(2);
    workspace.run("places import list.csv --output list.csv").exits(2);
    assert_eq!([workspace.read("old.csv"), workspace.read("list.csv")], ["kept", LIST]);
}

#[test]
fn an_exported_catalogue_gives_the_same_meeting_as_the_bundled_one() {
    let workspace = Workspace::new();
    workspace.run("places export Lisbon --output own.csv").exits(0);
    let id = |flags: &str| {
        workspace.run(&format!("demo --json {flags}")).exits(0).json()[0]["meeting_id"].clone()
    };
    assert!(id("").is_string());
    assert_eq!(id("--set places=own.csv"), id(""));
}
