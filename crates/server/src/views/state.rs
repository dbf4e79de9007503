//! What is going on in a meeting now.

use serde::Serialize;
use tourmeet_runner::SeatId;
use utoipa::ToSchema;

use crate::live_state::{Activity, LiveState};

#[derive(PartialEq, Serialize, ToSchema)]
pub(crate) struct State {
    pub activity: Activity,
    /// Set while the seats still rate the result, too.
    end_reason: Option<String>,
    turns: u32,
    /// The length of the log.
    events: usize,
    thinking: Vec<Thinking>,
    /// What is wanted of `human` and `remote` seats.
    cues: Vec<Cue>,
    /// Who has said `satisfied` in the present streak.
    satisfied: Vec<u32>,
    /// Who has yet to rate a finished meeting. Resuming it asks them.
    unrated: Vec<u32>,
    /// Why it is waiting, or why it stopped.
    notice: Option<String>,
    model_calls: u64,
    tokens: u64,
    /// In US dollars, of the calls that have a price.
    cost: f64,
}

#[derive(PartialEq, Serialize, ToSchema)]
struct Thinking {
    seat: u32,
    task: &'static str,
    /// What the seat has said aloud so far, while its reply is being written. It may yet be refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    speech: Option<String>,
}

#[derive(PartialEq, Serialize, ToSchema)]
struct Cue {
    /// A move names the cue that it answers, so that none is taken twice.
    id: String,
    seat: u32,
    turn: u32,
    /// `conversation` or `voting`.
    phase: &'static str,
    /// `action`, `proposal`, `answer`, `invitation`, `arbitration` or `rating`.
    task: &'static str,
    /// What a move's `action` may be.
    actions: Vec<&'static str>,
    /// For an answer.
    asker: Option<u32>,
    question: Option<String>,
    /// The seats that may be invited.
    eligible: Vec<u32>,
    /// The proposals that may be picked.
    among: Vec<u32>,
}

fn numbers(seats: &[SeatId]) -> Vec<u32> {
    seats.iter().map(|seat| seat.0).collect()
}

impl State {
    pub(crate) fn of(live: &LiveState, viewer: Option<SeatId>) -> Self {
        let LiveState { record, activity, thinking, speeches, cues, summary, notice } = live;
        let speech_of = |seat: &SeatId| {
            let speech = speeches.get(seat).filter(|speech| !speech.text.is_empty())?;
            (!speech.is_secret || viewer.is_none()).then(|| speech.text.clone())
        };
        let thinking = thinking.iter().map(|(seat, task)| Thinking {
            seat: seat.0,
            task: task.name(),
            speech: speech_of(seat),
        });
        let cues = cues.iter().map(|cue| {
            let is_told = viewer.is_none_or(|own| own == cue.seat);
            let (asker, question) = cue.question.clone().filter(|_| is_told).unzip();
            Cue {
                id: cue.id.clone(),
                seat: cue.seat.0,
                turn: cue.turn,
                phase: cue.phase.name(),
                task: cue.task.name(),
                actions: cue.actions.clone(),
                asker: asker.map(|seat| seat.0),
                question,
                eligible: numbers(&cue.eligible),
                among: cue.among.clone(),
            }
        });
        let totals = summary.totals();
        Self {
            activity: *activity,
            end_reason: record.row.end_reason.clone(),
            turns: record.row.turns,
            events: record.events.len(),
            thinking: thinking.collect(),
            cues: cues.collect(),
            satisfied: numbers(&summary.satisfied()),
            unrated: numbers(&record.unrated()),
            notice: notice.clone(),
            model_calls: totals.calls,
            tokens: totals.usage.total(),
            cost: totals.cost.try_into().unwrap_or_default(),
        }
    }
}
