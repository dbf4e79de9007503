//! `tourmeet report`: its text, its files and its mistakes.

use crate::experiments::SMALL;
use crate::workspace::Workspace;

#[test]
fn a_report_reads_well_in_a_terminal() {
    let workspace = Workspace::new().file("small.toml", SMALL);
    workspace.run("run small.toml --seed 1").exits(0);
    let text = workspace.run("report --by voting_rule").exits(0).out;
    // The running time differs from run to run, and so do the widths of the columns beside it.
    // The versions at the end change with every edit of the source.
    let (text, _) = text.rsplit_once("Engine:").unwrap();
    let lines = text.lines().filter(|line| !line.contains("Seconds"));
    let squeezed = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n";
    insta::assert_snapshot!(lines.map(squeezed).collect::<String>());
}

#[test]
fn reports_and_charts_are_written_to_files_and_mistakes_are_named() {
    let workspace = Workspace::new();
    workspace.run("demo --repeat 2 --quiet").exits(0);
    for (file, start) in [("r.html", "<!doctype html>"), ("r.md", "# "), ("r.tex", "% ")] {
        workspace.run(&format!("report --by title -o {file} --charts charts")).exits(0);
        assert!(workspace.read(file).starts_with(start), "{file}");
    }
    assert!(workspace.read("charts/consensus.svg").starts_with("<svg"));
    let errors = ["--by modle", "--experiment x", "-o tourmeet.db --format text", "-o report.docx"]
        .map(|flags| workspace.run(&format!("report {flags}")).exits(2).err);
    insta::assert_snapshot!(errors.concat());
}
