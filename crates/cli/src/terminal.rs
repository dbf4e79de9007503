//! Standard output and standard error.

use std::io::{ErrorKind, Write};
use std::sync::OnceLock;

use console::style;
pub(crate) use tourmeet_runner::names::inert;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::Failure;

static WRITE_ERROR: OnceLock<std::io::Error> = OnceLock::new();

/// Prints a result. A reader that has gone away does not stop a meeting that is being paid for.
pub(crate) fn print(text: &str) {
    if let Err(error) = writeln!(std::io::stdout().lock(), "{text}") {
        WRITE_ERROR.get_or_init(|| error);
    }
}

/// Fails if results were lost for any reason but a closed pipe.
pub(crate) fn finish() -> Result<(), Failure> {
    match WRITE_ERROR.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        Some(error) => Err(Failure::Outcome(vec![format!("cannot write the output: {error}")])),
        None => Ok(()),
    }
}

/// One line on standard error, such as "error: …" or "note: …".
pub(crate) fn tell(label: &str, message: &str) {
    let styled = style(format!("{label}:")).for_stderr().bold();
    let styled = if label == "error" { styled.red() } else { styled };
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr().lock(), "{styled} {}", inert(message));
}

/// Our own crates only: an HTTP library's log may hold an address with a key in it.
pub(crate) fn log_to_stderr() {
    let ours = Targets::new().with_target("tourmeet", LevelFilter::DEBUG);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(lines).with(ours).init();
}
