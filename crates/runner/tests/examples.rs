//! The library's examples, as `cargo test` has built them.

use std::process::Command;

use tempfile::TempDir;
use tourmeet_runner::{Record, Store, StoreError};

fn run(example: &str, folder: &TempDir) -> String {
    let test = std::env::current_exe().expect("this test's path");
    let mut command = Command::new(test.with_file_name("../examples").join(example));
    let output = command.current_dir(folder).env_clear().output().expect("a built example");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("text")
}

#[test]
fn the_page_quotes_the_short_example_and_what_it_prints() {
    let (page, source) =
        (include_str!("../../../docs/library.md"), include_str!("../examples/meeting.rs"));
    assert!(page.contains(source.split_once("\n\n").unwrap().1));
    let printed = run("meeting", &TempDir::new().unwrap());
    assert!(printed.starts_with("consensus") && page.contains(&printed), "{printed}");
}

#[tokio::test]
async fn a_programs_seat_votes_by_its_own_rule() -> Result<(), StoreError> {
    let folder = TempDir::new().unwrap();
    assert!(run("own_seat", &folder).contains("turns"));
    let store = Store::open_existing(&folder.path().join("tourmeet.db")).await?;
    let ballots = "SELECT DISTINCT source || ' ' || ((vote = 'reject') =
                       ((SELECT count(*) FROM stops WHERE proposal_id = v.proposal_id) > 5))
                   FROM votes v WHERE voter = 'Bruno'";
    assert_eq!(
        format!("{:?}", store.select(ballots, &[]).await?[0].cells),
        r#"[Text("remote 1")]"#
    );
    Ok(())
}

/// This process never registers the example's rule.
#[tokio::test]
async fn a_programs_voting_rule_holds_a_meeting_that_another_can_read() -> Result<(), StoreError> {
    let source = include_str!("../examples/own_rule.rs");
    let rule = source.lines().skip_while(|line| !line.starts_with("struct"));
    assert!(rule.take_while(|line| !line.starts_with("#[tokio")).count() < 20);
    let folder = TempDir::new().unwrap();
    let printed = run("own_rule", &folder);
    assert!(
        printed.contains("two thirds are needed") && printed.contains("consensus"),
        "{printed}"
    );

    let store = Store::open_existing(&folder.path().join("tourmeet.db")).await?;
    let record = Record::load(&store, &store.list().await?[0].meeting_id).await?;
    assert!(record.markdown().concat().contains("two thirds are needed"));
    assert!(record.analysis().unwrap().measures.agreed);
    let replay = record.replay().unwrap();
    assert!(replay.difference.is_none(), "{replay:?}");
    assert_eq!(replay.missing_rules, ["two_thirds"]);
    assert_eq!(replay.unchecked_decisions, record.proposals().count());
    Ok(())
}
