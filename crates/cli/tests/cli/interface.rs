//! The commands and flags that scripts are written against. A line that leaves this snapshot is a
//! break.

use std::collections::BTreeSet;

use crate::workspace::Workspace;

#[test]
fn the_commands_and_their_flags() {
    let workspace = Workspace::new();
    let help = workspace.run("--help").exits(0).out;
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|l| !l.is_empty());
    let commands =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|l| l.split_whitespace().next());
    let usage = |command| {
        let help = workspace.run(&format!("{command} -h")).exits(0).out;
        let heads = help.lines().filter(|line| {
            line.starts_with("Usage") || line.starts_with("  -") || line.starts_with("      --")
        });
        let heads: BTreeSet<&str> =
            heads.filter_map(|line| line.trim().split("  ").next()).collect();
        let flat = help.split_whitespace().collect::<Vec<_>>().join(" ");
        let choices =
            flat.split("[possible values: ").skip(1).filter_map(|rest| rest.split(']').next());
        heads
            .into_iter()
            .chain(choices)
            .map(|line| format!("{command}: {line}\n"))
            .collect::<String>()
    };
    insta::assert_snapshot!(commands.filter(|name| *name != "help").map(usage).collect::<String>());
}
