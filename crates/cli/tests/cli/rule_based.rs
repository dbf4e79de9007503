//! Meetings with no model.

use crate::workspace::Workspace;

#[tokio::test]
async fn the_demo_agrees_after_disagreeing_and_show_tells_the_same_story() {
    let workspace = Workspace::new();
    let demo = workspace.run("demo").exits(0);
    insta::assert_snapshot!(demo.out);
    assert_eq!(demo.err, "");
    let facts = "SELECT end_reason, (SELECT count(*) > 0 FROM votes WHERE vote = 'reject'),
                        (SELECT count(*) > 0 FROM actions WHERE action = 'ask'),
                        (SELECT group_concat(DISTINCT source) FROM votes),
                        (SELECT count(*) FROM model_calls) FROM meetings";
    assert_eq!(workspace.sql(facts).await, "consensus|1|1|rules|0");

    let id = workspace.sql("SELECT meeting_id FROM meetings").await;
    assert_eq!(workspace.run(&format!("show {}", &id[..3])).exits(0).out, demo.out);
    assert!(workspace.run("list").out.contains(&format!("{id}  ")));
    let again = workspace.run("demo").exits(0);
    assert_eq!(again.out, demo.out);
    assert!(again.err.contains("nothing was left to run"), "{}", again.err);
}

#[test]
fn the_starter_file_runs_as_it_is_and_is_never_overwritten() {
    let workspace = Workspace::new();
    workspace.run("init").exits(0);
    workspace.run("check tour.toml").exits(0);
    assert_eq!(workspace.run("run tour.toml --json").exits(0).json()[0]["end_reason"], "consensus");
    assert!(workspace.run("init tour").exits(2).err.contains("exists already"));
    for kind in ["decision", "car", "flat"] {
        workspace.run(&format!("init {kind}")).exits(0);
        workspace.run(&format!("check {kind}.toml")).exits(0);
    }
}
