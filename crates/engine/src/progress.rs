//! How far a conversation has got: who has spoken in this round, and how near its end it is.

use std::collections::BTreeSet;

use tourmeet_core::SeatId;

#[derive(Debug)]
pub(crate) struct Progress {
    /// Everyone who has a turn in a round, which leaves out the chair.
    cycle: Vec<SeatId>,
    /// Who has had a conversation turn in this round, repeats included.
    spoken: Vec<SeatId>,
    /// Each seat's latest conversation turn.
    last_turns: Vec<u32>,
    pub last_speaker: Option<SeatId>,
    pub rounds: u32,
    /// Who has said `satisfied` since anything else was last done.
    pub satisfied: BTreeSet<SeatId>,
    /// The number of passes and failed turns in a row.
    pub idle: usize,
}

impl Progress {
    pub(crate) fn new(people: usize, chair: Option<SeatId>) -> Self {
        Self {
            cycle: SeatId::all(people).filter(|seat| Some(*seat) != chair).collect(),
            spoken: Vec::new(),
            last_turns: vec![0; people],
            last_speaker: None,
            rounds: 0,
            satisfied: BTreeSet::new(),
            idle: 0,
        }
    }

    pub(crate) fn start_turn(&mut self, seat: SeatId, turn: u32) {
        self.last_speaker = Some(seat);
        if let Some(last_turn) = self.last_turns.get_mut(seat.index()) {
            *last_turn = turn;
        }
    }

    pub(crate) fn finish_turn(&mut self, seat: SeatId) {
        if self.cycle.contains(&seat) {
            self.spoken.push(seat);
        }
        if self.spoken.len() == self.cycle.len() {
            self.spoken.clear();
            self.rounds += 1;
        }
    }

    /// Who may speak next. Nobody has two conversation turns in a row, unless there is nobody else.
    pub(crate) fn eligible(&self, balanced: bool) -> Vec<SeatId> {
        let mut seats = self.cycle.clone();
        seats.retain(|seat| !(balanced && self.spoken.contains(seat)));
        if seats.len() > 1 {
            seats.retain(|seat| Some(*seat) != self.last_speaker);
        }
        seats
    }

    pub(crate) fn rounds_begun(&self) -> u32 {
        self.rounds + u32::from(!self.spoken.is_empty())
    }

    pub(crate) fn last_turn(&self, seat: SeatId) -> u32 {
        self.last_turns.get(seat.index()).copied().unwrap_or(0)
    }

    /// Whoever has waited longest for a conversation turn. A tie goes to the first in seat order.
    pub(crate) fn longest_waiting(&self, among: &[SeatId]) -> Option<SeatId> {
        among.iter().copied().min_by_key(|seat| self.last_turn(*seat))
    }

    pub(crate) fn record_idle_turn(&mut self) {
        self.satisfied.clear();
        self.idle += 1;
    }
}
