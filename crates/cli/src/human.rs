//! A person's seat at the terminal.

mod typed;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tourmeet_runner::{
    AgentKind, Cue, Door, Event, Meter, Observer, Perspective, Record, Refusal, Scenario, SeatId,
    StopReason, TaskKind,
};

use crate::live::Live;
use crate::terminal;

/// Shows a meeting as its `human` seats may see it, and plays them from standard input.
pub(crate) struct Seated {
    live: Arc<Live>,
    perspective: Mutex<Perspective>,
    table: watch::Sender<Option<Table>>,
}

#[derive(Clone)]
struct Table {
    door: Door,
    scenario: Arc<Scenario>,
    cue: Option<Cue>,
}

impl Seated {
    /// The end of the input stops the run, which can then be resumed.
    pub(crate) fn start(live: Arc<Live>, meter: Arc<Meter>) -> Arc<Self> {
        let ((table, tables), (typing, lines)) = (watch::channel(None), mpsc::channel(1));
        // Not one of the runtime's threads, which it would wait for at exit.
        std::thread::spawn(move || {
            std::io::stdin().lines().try_for_each(|line| typing.blocking_send(line))
        });
        let screen = live.clone();
        tokio::spawn(async move {
            play(tables, lines, &screen).await;
            meter.stop(StopReason::Interrupted);
        });
        Arc::new(Self { live, perspective: Mutex::default(), table })
    }

    fn perspective(&self) -> MutexGuard<'_, Perspective> {
        self.perspective.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn play(
    mut tables: watch::Receiver<Option<Table>>,
    mut lines: mpsc::Receiver<std::io::Result<String>>,
    live: &Live,
) -> Option<()> {
    loop {
        let is_cued =
            |table: &Option<Table>| table.as_ref().is_some_and(|table| table.cue.is_some());
        let Table { door, scenario, cue } = tables.wait_for(is_cued).await.ok()?.clone()?;
        let cue = cue?;
        live.make_way(true);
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
        live.make_way(false);
        let is_over =
            |table: &Option<Table>| table.as_ref().is_none_or(|t| t.cue.as_ref() != Some(&cue));
        tables.wait_for(is_over).await.ok()?;
    }
}

impl Observer for Seated {
    fn started(&self, record: &Record) {
        let people = &record.scenario.participants;
        let is_played = |seat: &SeatId| people[seat.index()].agent() == AgentKind::Human;
        *self.perspective() =
            Perspective::of(SeatId::all(people.len()).filter(is_played).collect());
        self.live.started(record);
        record.events.iter().for_each(|event| self.event(record, event));
    }

    fn opened(&self, record: &Record, door: Door) {
        self.table.send_replace(Some(Table { door, scenario: record.scenario.clone(), cue: None }));
    }

    /// With several people at one terminal, whoever is typing keeps the keyboard.
    fn cued(&self, _: &Record, cues: Vec<Cue>) {
        self.table.send_modify(|table| {
            if let Some(Table { cue, .. }) = table {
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

    fn retrying(&self, record: &Record, error: &str, wait: Duration) {
        self.live.retrying(record, error, wait);
    }

    fn stopped(&self, record: &Record) {
        self.table.send_replace(None);
        self.live.stopped(record);
    }
}
