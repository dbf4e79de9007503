//! libFuzzer on the project's own parsers. Needs a C++ compiler, and Linux on x86-64.

use std::fs;
use std::process::Command;

use anyhow::Result;

use crate::{cargo, run, target};

const PARSERS: [&str; 4] = ["money", "time", "hours", "reply"];
/// Naming it keeps the instrumentation out of build scripts.
const PLATFORM: &str = "x86_64-unknown-linux-gnu";
const FLAGS: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=1";

pub(crate) fn run_each(named: &[String]) -> Result<()> {
    let features = "--features engine,libfuzzer-sys/link_libfuzzer";
    run(cargo(&format!("build --package tourmeet-fuzz --target {PLATFORM} {features}"))
        .env("RUSTFLAGS", FLAGS))?;
    for parser in
        PARSERS.into_iter().filter(|one| named.is_empty() || named.iter().any(|n| n == one))
    {
        let corpus = target().join("fuzz").join(parser);
        fs::create_dir_all(&corpus)?;
        let seeds = [
            "fixtures/typed-values.tsv",
            "crates/itinerary/catalogues/lisbon.csv",
            "xtask/fuzz/replies.txt",
        ];
        let seeds: String = seeds.into_iter().map(fs::read_to_string).collect::<Result<_, _>>()?;
        let cells = seeds.lines().flat_map(|line| line.split(['\t', ',']).chain([line]));
        cells
            .enumerate()
            .try_for_each(|(at, cell)| fs::write(corpus.join(at.to_string()), cell))?;
        let mut fuzzer = Command::new(target().join(PLATFORM).join("debug/tourmeet-fuzz"));
        fuzzer.args([
            "-max_total_time=600",
            "-max_len=400",
            "-timeout=5",
            "-verbosity=0",
            "-print_final_stats=1",
        ]);
        fuzzer.arg(format!("-artifact_prefix={}-", corpus.display()));
        run(fuzzer.arg(corpus).env("PARSER", parser))?;
    }
    Ok(())
}
