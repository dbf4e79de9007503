//! Ctrl-C and SIGTERM. The first lets the calls in flight finish, since they are paid for.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tourmeet_runner::names::count;
use tourmeet_runner::{Meter, StopReason};

use crate::live::Live;

const INTERRUPTED: u8 = 130;
const TERMINATED: u8 = 143;
/// Schedulers usually allow 30 s between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(20);

static EXIT_CODE: OnceLock<u8> = OnceLock::new();

/// The usual one for the signal that came.
pub(crate) fn exit_code() -> u8 {
    EXIT_CODE.get().copied().unwrap_or(INTERRUPTED)
}

pub(crate) fn watch(meter: Arc<Meter>, live: Arc<Live>) {
    let Ok(mut signals) = Signals::new() else { return };
    tokio::spawn(async move {
        let code = signals.next().await;
        EXIT_CODE.get_or_init(|| code);
        meter.stop(StopReason::Interrupted);
        if meter.in_flight() > 0 {
            let calls = count(meter.in_flight(), "call");
            live.note(
                "stopping",
                &format!("waiting to store {calls} in flight; Ctrl-C again to give up"),
            );
        }
        tokio::select! {
            _ = signals.next() => {}
            () = tokio::time::sleep(GRACE), if code == TERMINATED => {}
        }
        live.finish();
        live.note("stopped", "the same command carries on, and makes the calls in flight again");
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
