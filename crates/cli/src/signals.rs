//! Handles Ctrl-C and SIGTERM. The first signal lets the calls in flight finish, since they are
//! paid for.

use std::sync::OnceLock;
use std::time::Duration;

use tourmeet_runner::names::count;

const INTERRUPTED: u8 = 130;
const TERMINATED: u8 = 143;
/// Schedulers usually allow 30 s between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(20);
/// How long to wait for queued output before exiting.
const TIME_TO_PRINT: Duration = Duration::from_secs(1);

static EXIT_CODE: OnceLock<u8> = OnceLock::new();

/// The conventional exit code for the signal that came.
pub(crate) fn exit_code() -> u8 {
    EXIT_CODE.get().copied().unwrap_or(INTERRUPTED)
}

/// Calls `stop` at the first signal, and exits at a later Ctrl-C. `stop` returns the number of
/// calls in flight, and `note` prints a label and a message.
pub(crate) fn watch(
    stop: impl FnOnce() -> usize + Send + 'static,
    note: impl Fn(&str, &str) + Send + 'static,
) {
    let Ok(mut signals) = Signals::new() else { return };
    tokio::spawn(async move {
        let code = signals.next().await;
        EXIT_CODE.get_or_init(|| code);
        if let in_flight @ 1.. = stop() {
            let calls = count(in_flight, "call");
            note(
                "stopping",
                &format!("waiting to store {calls} in flight; Ctrl-C again to give up"),
            );
        }
        tokio::select! {
            // A scheduler and a job's script may each send SIGTERM.
            () = async { while signals.next().await != INTERRUPTED {} } => {}
            () = tokio::time::sleep(GRACE), if code == TERMINATED => {}
        }
        note("stopped", "carrying on will make the calls in flight again");
        let _ = tokio::time::timeout(TIME_TO_PRINT, crate::terminal::caught_up()).await;
        std::process::exit(code.into());
    });
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    async fn next(&mut self) -> u8 {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => INTERRUPTED,
            _ = terminate.recv() => TERMINATED,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> std::io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> u8 {
        self.0.recv().await;
        INTERRUPTED
    }
}
