//! Standard output and standard error.

use std::io::{ErrorKind, Write};
use std::sync::{LazyLock, OnceLock, mpsc};

use console::style;
pub(crate) use tourmeet_runner::names::inert;
use tourmeet_runner::names::is_obeyed;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::Failure;

static WRITE_ERROR: OnceLock<std::io::Error> = OnceLock::new();

/// Prints a result. A reader that has gone away does not stop a meeting that is being paid for.
pub(crate) fn print(text: &str) {
    print_verbatim(&with_controls_escaped(text));
}

/// JSON may hold DEL, the C1 controls and changes of direction as they are, and a terminal obeys
/// them. As `\uXXXX` they mean the same to a parser. The controls below the space are left alone:
/// JSON has escaped them already, and elsewhere they are our own line breaks and colours.
pub(crate) fn with_controls_escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c > '~' && is_obeyed(c) {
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

/// Does `output` in its turn, on another thread. A reader that pauses, such as a pager, must not
/// keep replies from being stored or Ctrl-C from being heard.
pub(crate) fn later(output: impl FnOnce() + Send + 'static) {
    static QUEUE: LazyLock<mpsc::Sender<Box<dyn FnOnce() + Send>>> = LazyLock::new(|| {
        let (queue, outputs) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        std::thread::spawn(|| outputs.into_iter().for_each(|output| output()));
        queue
    });
    let _ = QUEUE.send(Box::new(output));
}

/// Waits for all that was left for [`later`].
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
    let lines = tracing_subscriber::fmt::layer().with_writer(|| Log);
    tracing_subscriber::registry().with(lines).with(ours).init();
}

struct Log;

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> std::io::Result<usize> {
        let bytes = line.to_vec();
        later(move || drop(std::io::stderr().write_all(&bytes)));
        Ok(line.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
