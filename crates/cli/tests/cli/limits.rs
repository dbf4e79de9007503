//! Input past a stated limit.

use crate::mock::PAIR;
use crate::workspace::Workspace;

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
        let err = Workspace::new().file(file, text).run(&format!("check {file}")).exits(2).err;
        assert!(err.contains(file) && err.contains(said), "{err}");
    }
    let workspace = Workspace::new().file("pair.toml", PAIR);
    let turned = "scenarios = 'pair.toml'\nrepeat = 1000000\nrotate_seats = true\nfactors.max_turns = [1, 2, 3, 4, 5, 6]";
    let workspace = workspace.file("turned.toml", turned);
    assert!(workspace.run("check turned.toml").exits(2).err.contains("at most 10000000"));
    for flags in ["", "--dry-run", "--shard 0/2"] {
        let ran =
            workspace.run(&format!("run pair.toml --model vllm/m --repeat 4000000000 {flags}"));
        assert!(ran.exits(2).err.contains("at most 10000000"));
    }
}
