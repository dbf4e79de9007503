//! A person's seat at the terminal.

mod trip;
mod typed;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tourmeet_runner::{
    AgentKind, Cue, Door, Event, Meter, Observer, PartialSpeech, Perspective, Record, Refusal,
    Scenario, SeatId, StopReason, TaskKind,
};

use crate::live::Live;
use crate::terminal;

/// Shows a meeting as its `human` seats may see it, and plays them from standard input.
pub(crate) struct TerminalSeats {
    live: Arc<Live>,
    perspective: Mutex<Perspective>,
    meeting: watch::Sender<Option<OpenMeeting>>,
}

/// The meeting that is running, and the cue that the person at the keyboard must answer.
#[derive(Clone)]
struct OpenMeeting {
    door: Door,
    scenario: Arc<Scenario>,
    cue: Option<Cue>,
}

impl TerminalSeats {
    /// Starts reading standard input. The end of the input stops the run, which can then be
    /// resumed.
    pub(crate) fn start(live: Arc<Live>, meter: Arc<Meter>) -> Arc<Self> {
        let (meeting, meetings) = watch::channel(None);
        let (typing, lines) = mpsc::channel(1);
        // This is not one of the runtime's threads, since the runtime would wait for it at exit.
        std::thread::spawn(move || {
            std::io::stdin().lines().try_for_each(|line| typing.blocking_send(line))
        });
        let display = live.clone();
        tokio::spawn(async move {
            play(meetings, lines, &display).await;
            meter.stop(StopReason::Interrupted);
        });
        Arc::new(Self { live, perspective: Mutex::default(), meeting })
    }

    fn perspective(&self) -> MutexGuard<'_, Perspective> {
        self.perspective.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Prompts for each cue, and reads lines until the meeting takes one. Returns when the input or the
/// run ends.
async fn play(
    mut meetings: watch::Receiver<Option<OpenMeeting>>,
    mut lines: mpsc::Receiver<std::io::Result<String>>,
    live: &Live,
) -> Option<()> {
    loop {
        let is_cued = |meeting: &Option<OpenMeeting>| {
            meeting.as_ref().is_some_and(|meeting| meeting.cue.is_some())
        };
        let OpenMeeting { door, scenario, cue } = meetings.wait_for(is_cued).await.ok()?.clone()?;
        let cue = cue?;
        live.set_typing(true);
        let prompt = typed::prompt(&cue, &scenario);
        terminal::later(move || terminal::print(&prompt));
        loop {
            let line = lines.recv().await?.map_err(|error| vec![error.to_string()]);
            let faults = match line.and_then(|line| typed::read(&line, &cue, &scenario)) {
                Err(faults) => faults,
                Ok(the_move) => match door.play(cue.seat, &cue.id, &the_move).await {
                    Err(Refusal::Invalid(problems)) => typed::faults(&problems),
                    _ => break,
                },
            };
            terminal::later(move || {
                faults.iter().for_each(|fault| terminal::tell("not taken", fault))
            });
        }
        live.set_typing(false);
        let is_over = |meeting: &Option<OpenMeeting>| {
            meeting.as_ref().is_none_or(|open| open.cue.as_ref() != Some(&cue))
        };
        meetings.wait_for(is_over).await.ok()?;
    }
}

impl Observer for TerminalSeats {
    fn started(&self, record: &Record) {
        let people = &record.scenario.participants;
        let is_played = |seat: &SeatId| people[seat.index()].agent() == AgentKind::Human;
        *self.perspective() =
            Perspective::of(SeatId::all(people.len()).filter(is_played).collect());
        self.live.started(record);
        record.events.iter().for_each(|event| self.event(record, event));
    }

    fn opened(&self, record: &Record, door: Door) {
        self.meeting.send_replace(Some(OpenMeeting {
            door,
            scenario: record.scenario.clone(),
            cue: None,
        }));
    }

    /// With several people at one terminal, whoever is typing keeps the keyboard.
    fn cued(&self, _: &Record, cues: Vec<Cue>) {
        self.meeting.send_modify(|meeting| {
            if let Some(OpenMeeting { cue, .. }) = meeting {
                *cue = cue.take().filter(|cue| cues.contains(cue)).or(cues.into_iter().next());
            }
        });
    }

    fn event(&self, _: &Record, event: &Event) {
        let due = self.perspective().take(0, event.clone());
        self.live.show(&due.into_iter().map(|(_, event)| event).collect::<Vec<_>>());
    }

    fn asking(&self, record: &Record, seat: SeatId, task: TaskKind) {
        self.live.asking(record, seat, task);
    }

    fn wants_speech(&self) -> bool {
        self.live.wants_speech()
    }

    fn speaking(&self, speech: &PartialSpeech) {
        if !speech.is_secret {
            self.live.speaking(speech);
        }
    }

    fn retrying(&self, record: &Record, error: &str, wait: Duration) {
        self.live.retrying(record, error, wait);
    }

    fn stopped(&self, record: &Record) {
        self.meeting.send_replace(None);
        self.live.stopped(record);
    }
}
