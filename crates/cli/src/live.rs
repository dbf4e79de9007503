//! Shows meetings as they run, with a sign of life while a model thinks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use tourmeet_runner::{
    Event, Meter, Observer, PartialSpeech, Record, SeatId, Status, TaskKind, Totals,
};

use crate::render::{self, Chat};
use crate::terminal::{self, inert};

/// If there is no progress bar, a line is printed after this much silence, to show that the run is
/// alive.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// A shorter wait before a retry goes unmentioned.
const SHORTEST_WAIT_TO_MENTION: Duration = Duration::from_secs(2);

/// What is printed while meetings run.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// Each meeting is shown as a chat.
    Chat,
    /// It is shown as a chat in which a person takes part, and so sees only what their seat may.
    Interactive,
    /// Each meeting gets one line when it stops.
    Lines,
    /// Each meeting gets one line of JSON when it stops.
    Json,
    /// Only the progress bar is shown.
    Progress,
}

impl Mode {
    fn is_chat(self) -> bool {
        matches!(self, Self::Chat | Self::Interactive)
    }
}

/// The observer that prints meetings, and keeps the spinner or the progress bar moving.
pub(crate) struct Live {
    mode: Mode,
    total: u64,
    meter: Arc<Meter>,
    spinner: ProgressBar,
    state: Mutex<State>,
}

struct State {
    chat: Option<Chat>,
    /// Each speech that is being written, as it is shown.
    speeches: BTreeMap<SeatId, String>,
    is_typing: bool,
    stopped: u64,
    failed: u64,
    totals: Totals,
    last_output: Instant,
    last_retry_note: Option<Instant>,
}

impl Live {
    pub(crate) fn start(mode: Mode, total: u64, meter: Arc<Meter>) -> Arc<Self> {
        let template = if !mode.is_chat() && total > 1 {
            "{spinner} {bar:24} {wide_msg} {eta:.dim} left"
        } else if mode.is_chat() {
            // The prefix is the speeches that are being written, which take several lines.
            "{prefix}{spinner} {msg:.dim} {elapsed:.dim}"
        } else {
            "{spinner} {wide_msg:.dim} {elapsed:.dim}"
        };
        let spinner = ProgressBar::new(total)
            .with_message("writing to the database")
            .with_style(ProgressStyle::with_template(template).expect("the template is valid"));
        if terminal::is_progress_hidden() {
            spinner.set_draw_target(ProgressDrawTarget::hidden());
        }
        let state = Mutex::new(State {
            chat: None,
            speeches: BTreeMap::new(),
            is_typing: false,
            stopped: 0,
            failed: 0,
            totals: Totals::default(),
            last_output: Instant::now(),
            last_retry_note: None,
        });
        let live = Arc::new(Self { mode, total, meter, spinner, state });
        let watched = Arc::downgrade(&live);
        tokio::spawn(async move {
            loop {
                tokio::time::sleep(Duration::from_millis(120)).await;
                let Some(live) = watched.upgrade() else { return };
                live.tick();
            }
        });
        live
    }

    pub(crate) fn finish(&self) {
        self.draw(ProgressBar::finish_and_clear);
    }

    /// The tokens and the cost of the meetings that have stopped.
    pub(crate) fn totals(&self) -> Totals {
        self.state().totals
    }

    pub(crate) fn note(&self, label: &str, message: &str) {
        let label = label.to_owned();
        let message = message.to_owned();
        self.draw(move |spinner| spinner.suspend(|| terminal::tell(&label, &message)));
    }

    /// Adds events to the chat, in the order given.
    pub(crate) fn show(&self, events: &[Event]) {
        self.print_chat(&mut self.state(), |chat| {
            events.iter().filter_map(|e| chat.tell(e)).collect()
        });
    }

    /// Hides the spinner while a person types, since it would draw over their line.
    pub(crate) fn set_typing(&self, is_typing: bool) {
        let mut state = self.state();
        if std::mem::replace(&mut state.is_typing, is_typing) != is_typing {
            self.finish();
        }
        if !is_typing {
            self.draw(ProgressBar::reset);
        }
    }

    /// Queues a change to the spinner. It is locked while anything is printed, so changing it here
    /// could block.
    fn draw(&self, change: impl FnOnce(&ProgressBar) + Send + 'static) {
        let spinner = self.spinner.clone();
        terminal::later(move || change(&spinner));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tick(&self) {
        let mut state = self.state();
        if state.is_typing {
            return;
        }
        self.draw(ProgressBar::tick);
        if !self.mode.is_chat() && self.total > 1 {
            let spent = self.meter.spent();
            let done = state.stopped - state.failed;
            let cost = if spent.cost.is_zero() {
                String::new()
            } else {
                format!(", {}", render::dollars(spent.cost))
            };
            let message = format!(
                "{done} of {} done, {} failed, {} tokens{cost}",
                self.total, state.failed, spent.tokens
            );
            self.draw(|spinner| spinner.set_message(message));
        }
        if state.last_output.elapsed() >= HEARTBEAT {
            state.last_output = Instant::now();
            self.draw(|spinner| {
                if spinner.is_hidden() {
                    terminal::tell("waiting", &spinner.message());
                }
            });
        }
    }

    fn print(&self, state: &mut State, text: String) {
        state.last_output = Instant::now();
        self.draw(move |spinner| spinner.suspend(|| terminal::print(&text)));
    }

    fn print_chat(&self, state: &mut State, news: impl FnOnce(&mut Chat) -> Vec<String>) {
        let news = state.chat.as_mut().map(news);
        news.into_iter().flatten().for_each(|text| self.print(state, text));
    }
}

impl Observer for Live {
    fn wants_transcripts(&self) -> bool {
        self.mode.is_chat()
    }

    fn started(&self, record: &Record) {
        if !self.mode.is_chat() {
            return;
        }
        let mut state = self.state();
        let gap = if state.stopped > 0 { "\n" } else { "" };
        self.print(&mut state, format!("{gap}{}", render::header(record)));
        state.chat = Some(Chat::new(record.scenario.clone()));
        drop(state);
        record.events.iter().for_each(|event| self.event(record, event));
    }

    fn event(&self, _: &Record, event: &Event) {
        if self.mode == Mode::Chat {
            self.print_chat(&mut self.state(), |chat| chat.follow(event));
        }
    }

    fn asking(&self, record: &Record, seat: SeatId, task: TaskKind) {
        let doing = match task {
            TaskKind::Proposal => "is writing a plan",
            TaskKind::Arbitration => "is picking a proposal",
            TaskKind::Rating => "is rating the result",
            TaskKind::Question => "is answering a question",
            TaskKind::Answer => "is answering",
            TaskKind::Invitation => "is choosing who is next",
            TaskKind::Action => "is thinking",
            _ => unreachable!(),
        };
        let mut message = format!("{} {doing}", inert(record.scenario.name(seat)));
        if self.total > 1 {
            message =
                format!("{} of {} meetings done; {message}", self.state().stopped, self.total);
        }
        if self.mode.is_chat() || self.total == 1 {
            self.draw(|spinner| {
                spinner.reset_elapsed();
                spinner.set_message(message);
            });
        }
    }

    fn wants_speech(&self) -> bool {
        self.mode.is_chat() && !self.spinner.is_hidden()
    }

    fn speaking(&self, speech: &PartialSpeech) {
        let mut state = self.state();
        let shown = state.chat.as_ref().map(|chat| chat.partial(speech.seat, &speech.text) + "\n");
        match shown.filter(|_| !speech.text.is_empty() && !state.is_typing) {
            Some(shown) => state.speeches.insert(speech.seat, shown),
            None => state.speeches.remove(&speech.seat),
        };
        let all: String = state.speeches.values().map(String::as_str).collect();
        let is_typing = state.is_typing;
        // Setting the prefix would draw the spinner over what a person is typing, so it is then
        // done only to take down the last speech.
        self.draw(move |spinner| {
            let takes_down_last_speech = all.is_empty() && !spinner.prefix().is_empty();
            if !is_typing || takes_down_last_speech {
                spinner.set_prefix(all)
            }
        });
    }

    /// An outage hits every meeting at once, so it is told only now and then.
    fn retrying(&self, _: &Record, error: &str, wait: Duration) {
        let mut state = self.state();
        if wait >= SHORTEST_WAIT_TO_MENTION
            && state.last_retry_note.is_none_or(|told| told.elapsed() >= HEARTBEAT)
        {
            state.last_retry_note = Some(Instant::now());
            self.note("retrying", &format!("in {:.0} s, since {error}", wait.as_secs_f64()));
        }
    }

    fn stopped(&self, record: &Record) {
        let mut state = self.state();
        state.totals += record.totals();
        state.stopped += 1;
        state.failed += u64::from(record.row.status == Status::Failed);
        self.draw(|spinner| spinner.inc(1));
        self.print_chat(&mut state, Chat::finish);
        let text = match self.mode {
            Mode::Json => render::json(record).to_string(),
            Mode::Progress => return,
            Mode::Lines => render::line(record),
            Mode::Chat | Mode::Interactive => render::summary(record),
        };
        self.print(&mut state, text);
    }
}
