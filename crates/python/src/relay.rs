//! Passes on to Python what happens in a run.

use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tourmeet_render::Chat;
use tourmeet_runner::{Body, Cue, Door, Event, Observer, Phase, Record, SeatId};

/// Which kinds of news Python has asked for.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Wants {
    events: bool,
    chat: bool,
    advice: bool,
}

pub(crate) struct Relay {
    wants: Wants,
    messages: mpsc::Sender<Value>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    door: Option<Door>,
    chat: Option<Chat>,
    seq: usize,
    /// The meeting waits until this is dropped.
    pause: Option<mpsc::Sender<()>>,
    is_stopping: bool,
}

impl Relay {
    pub(crate) fn new(wants: Wants, messages: mpsc::Sender<Value>) -> Self {
        Self { wants, messages, state: Mutex::default() }
    }

    pub(crate) fn door(&self) -> Option<Door> {
        self.state().door.clone()
    }

    /// Ends the wait for advice and, if the run `is_stopping`, every later one.
    pub(crate) fn proceed(&self, is_stopping: bool) {
        let mut state = self.state();
        state.is_stopping |= is_stopping;
        state.pause = None;
    }

    pub(crate) fn send(&self, kind: &str, content: impl serde::Serialize) {
        // Python may have let go of the run.
        let _ = self.messages.send(json!([kind, content]));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pass_on(&self, record: &Record, event: &Event) {
        let mut state = self.state();
        state.seq += 1;
        if self.wants.events {
            self.send("event", shown(record, state.seq, event));
        }
        let told = state.chat.iter_mut().flat_map(|chat| chat.follow(event));
        told.for_each(|text| self.send("text", text));
    }

    /// Waits for the advisers, if the event begins a turn of conversation.
    fn consult_after(&self, record: &Record, event: &Event) {
        let (true, Body::TurnStarted { seat, phase: Phase::Conversation, .. }) =
            (self.wants.advice, &event.body)
        else {
            return;
        };
        let turn = json!({"turn": event.turn, "speaker": record.scenario.name(*seat)});
        let (pause, resumed) = mpsc::channel();
        let mut state = self.state();
        state.pause = (!state.is_stopping).then_some(pause);
        drop(state);
        self.send("consult", turn);
        let _ = tokio::task::block_in_place(|| resumed.recv());
    }
}

impl Observer for Relay {
    fn wants_transcripts(&self) -> bool {
        self.wants.events
    }

    fn started(&self, record: &Record) {
        if self.wants.chat {
            self.send("text", tourmeet_render::header(record));
            self.state().chat = Some(Chat::new(record.scenario.clone()));
        }
        record.events.iter().for_each(|event| self.pass_on(record, event));
    }

    fn opened(&self, record: &Record, door: Door) {
        // With no door open, rule-based seats need not wait for each commit.
        self.state().door = self.wants.events.then_some(door);
        record.events.last().inspect(|event| self.consult_after(record, event));
    }

    fn cued(&self, record: &Record, cues: Vec<Cue>) {
        self.send("cues", cues.iter().map(|cue| cue_keys(record, cue)).collect::<Value>());
    }

    fn event(&self, record: &Record, event: &Event) {
        self.pass_on(record, event);
        self.consult_after(record, event);
    }

    fn retrying(&self, _: &Record, error: &str, wait: Duration) {
        self.send("retrying", format!("in {:.0} s, since {error}", wait.as_secs_f64()));
    }

    fn stopped(&self, record: &Record) {
        if let Some(chat) = &mut self.state().chat {
            chat.finish().into_iter().for_each(|text| self.send("text", text));
            self.send("text", tourmeet_render::summary(record));
        }
        self.send("stopped", tourmeet_render::line(record));
    }
}

fn shown(record: &Record, seq: usize, event: &Event) -> Value {
    let mut shown = event.for_watchers(seq);
    shown["speaker"] = json!(event.body.actor().map(|seat| record.scenario.name(seat)));
    shown
}

fn cue_keys(record: &Record, cue: &Cue) -> Value {
    let name = |seat: &SeatId| record.scenario.name(*seat);
    let known = record.events_known_to(Some(cue.seat));
    json!({
        "id": cue.id,
        "seat": cue.seat,
        "name": name(&cue.seat),
        "turn": cue.turn,
        "phase": cue.phase,
        "task": cue.task,
        "actions": cue.actions,
        "asker": cue.question.as_ref().map(|(asker, _)| name(asker)),
        "question": cue.question.as_ref().map(|(_, question)| question),
        "eligible": cue.eligible.iter().map(name).collect::<Value>(),
        "among": cue.among,
        "events": known.map(|(seq, event)| shown(record, seq, &event)).collect::<Value>(),
    })
}
