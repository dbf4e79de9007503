//! Standard output and standard error.

use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock, mpsc};

use console::style;
pub(crate) use tourmeet_runner::names::inert;
use tourmeet_runner::names::is_obeyed;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};

use crate::failure::Failure;

static WRITE_ERROR: OnceLock<std::io::Error> = OnceLock::new();
static TELLS_IN_JSON: AtomicBool = AtomicBool::new(false);
static HIDES_PROGRESS: AtomicBool = AtomicBool::new(false);

/// Prints a result. A reader that has gone away does not stop a meeting that is being paid for.
pub(crate) fn print(text: &str) {
    print_verbatim(&with_controls_escaped(text));
}

/// JSON may hold DEL, the C1 controls and changes of direction as they are, and a terminal obeys
/// them. As `\uXXXX` they mean the same to a parser. The controls below the space are left alone:
/// JSON has escaped them already, and elsewhere they are our own line breaks and colours.
pub(crate) fn with_controls_escaped(text: &str) -> String {
    escape(text, |c| c > '~' && is_obeyed(c))
}

/// Writes each character that `needs_escape` picks as `\uXXXX`.
pub(crate) fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

pub(crate) fn print_verbatim(text: &str) {
    if let Err(error) = writeln!(std::io::stdout().lock(), "{text}") {
        WRITE_ERROR.get_or_init(|| error);
    }
}

/// Queues `output` to run on the printing thread. A reader that pauses, such as a pager, must not
/// keep replies from being stored or Ctrl-C from being heard.
pub(crate) fn later(output: impl FnOnce() + Send + 'static) {
    static QUEUE: LazyLock<mpsc::Sender<Box<dyn FnOnce() + Send>>> = LazyLock::new(|| {
        let (queue, outputs) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        std::thread::spawn(|| outputs.into_iter().for_each(|output| output()));
        queue
    });
    let _ = QUEUE.send(Box::new(output));
}

/// Waits until everything that was queued with [`later`] has been printed.
pub(crate) async fn caught_up() {
    let (done, is_done) = tokio::sync::oneshot::channel::<()>();
    later(|| drop(done));
    let _ = is_done.await;
}

/// Fails if results were lost for any reason but a closed pipe.
pub(crate) fn finish() -> Result<(), Failure> {
    match WRITE_ERROR.get().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
        Some(error) => Err(Failure::Outcome(vec![format!("cannot write the output: {error}")])),
        None => Ok(()),
    }
}

/// Writes one line on standard error, such as "error: …" or "note: …".
pub(crate) fn tell(label: &str, message: &str) {
    let line = if TELLS_IN_JSON.load(Ordering::Relaxed) {
        json_line(label, message)
    } else {
        let styled = style(format!("{label}:")).for_stderr().bold();
        let styled = if label == "error" { styled.red() } else { styled };
        format!("{styled} {}", inert(message))
    };
    // There is nowhere left to report a failure to.
    let _ = writeln!(std::io::stderr().lock(), "{line}");
}

/// A message with the keys of a log line, and its label too.
fn json_line(label: &str, message: &str) -> String {
    let mut timestamp = String::new();
    let _ = SystemTime.format_time(&mut Writer::new(&mut timestamp));
    let line = serde_json::json!({
        "timestamp": timestamp,
        "level": if label == "error" { "ERROR" } else { "INFO" },
        "message": inert(message),
        "label": label,
        "target": "tourmeet",
    });
    line.to_string()
}

/// Makes [`tell`] write JSON, so that a program can parse every line of standard error.
pub(crate) fn tell_in_json() {
    TELLS_IN_JSON.store(true, Ordering::Relaxed);
}

/// Turns the progress bar off, since it would draw over log lines.
pub(crate) fn hide_progress() {
    HIDES_PROGRESS.store(true, Ordering::Relaxed);
}

pub(crate) fn is_progress_hidden() -> bool {
    HIDES_PROGRESS.load(Ordering::Relaxed)
}
