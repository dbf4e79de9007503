//! Sends what the crates log with `tracing` to standard error, as text or as JSON lines.

use std::io::Write;

use tourmeet_runner::names::is_obeyed;
use tracing_subscriber::filter::{EnvFilter, FilterExt, LevelFilter, filter_fn};
use tracing_subscriber::prelude::*;

use crate::args::{Common, LogFormat};
use crate::terminal;

/// Turns logging on if `RUST_LOG`, `--verbose` or `--log-format` asks for it. Otherwise there is no
/// subscriber, and so every span is disabled.
pub(crate) fn start(common: &Common) {
    let format = common.log_format.unwrap_or(LogFormat::Text);
    if format == LogFormat::Json {
        terminal::tell_in_json();
    }
    let directives = directives_in_environment();
    let least = if common.verbose {
        LevelFilter::DEBUG
    } else if directives.is_some() {
        LevelFilter::OFF
    } else if common.log_format.is_some() {
        LevelFilter::INFO
    } else {
        return;
    };
    terminal::hide_progress();

    // Spans are kept at every level, so that even a lone warning names its meeting.
    let spans = filter_fn(|metadata| metadata.is_span());
    let wanted = directives.unwrap_or_else(|| EnvFilter::new("off")).or(least).or(spans);
    // No directive can turn on another crate's log, since an HTTP library's may hold a header or an
    // address with a key in it.
    let filter = filter_fn(|metadata| metadata.target().starts_with("tourmeet")).and(wanted);

    let lines = tracing_subscriber::fmt::layer().with_ansi(false).with_writer(|| LineWriter);
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_current_span(false).boxed(),
    };
    tracing_subscriber::registry().with(lines.with_filter(filter)).init();
}

/// Reads `RUST_LOG`. A value that cannot be read is no reason to refuse a run, so it gets a note.
fn directives_in_environment() -> Option<EnvFilter> {
    let typed = std::env::var("RUST_LOG").ok().filter(|typed| !typed.trim().is_empty())?;
    // People export the variable for other programs, and that must not hide our progress bar.
    let is_for_another_program = |directive: &str| {
        let target = directive.trim().split(['=', '[']).next().unwrap_or_default();
        let is_level = target.parse::<LevelFilter>().is_ok();
        !(target.is_empty() || is_level || target.starts_with("tourmeet"))
    };
    if typed.split(',').all(is_for_another_program) {
        return None;
    }
    let note = |error| {
        let fix =
            "write a level such as `info`, or a target and a level such as `tourmeet_llm=debug`";
        terminal::tell("note", &format!("RUST_LOG is ignored ({error}); {fix}"));
    };
    EnvFilter::builder().parse(typed.trim()).map_err(note).ok()
}

/// Writes one log line for each call, on the thread that does all of the printing.
struct LineWriter;

impl Write for LineWriter {
    /// Titles, names and errors come from users and servers. So every control character in a line
    /// is escaped, including a line break, which could otherwise forge another line.
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        let text = String::from_utf8_lossy(bytes);
        let line = terminal::escape(text.strip_suffix('\n').unwrap_or(&text), is_obeyed) + "\n";
        terminal::later(move || drop(std::io::stderr().write_all(line.as_bytes())));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
