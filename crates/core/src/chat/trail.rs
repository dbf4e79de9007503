//! Keeping every prompt exactly, in space that grows with the meeting's length and not with its
//! square.
//!
//! Most of a prompt repeats some seat's latest one, so it is stored as runs copied from those and
//! the few parts that are new.

use std::collections::BTreeMap;

use super::ModelCall;
use super::stored_prompt::{Piece, StoredPrompt};
use crate::SeatId;

/// Each seat's latest prompt. It must be given a meeting's calls in the order of the log.
#[derive(Debug, Default)]
pub struct PromptTrail {
    latest: BTreeMap<SeatId, Vec<Piece>>,
    last_seat: Option<SeatId>,
}

impl PromptTrail {
    /// Shortens the prompt of a call that was just made.
    pub fn shorten(&mut self, call: &mut ModelCall) {
        let mut whole = std::mem::take(&mut call.prompt.pieces);
        let mut at = 0;
        while at < whole.len() {
            let Some((seat, start, length)) = self.longest_run(&whole[at..], call.seat) else {
                call.prompt.pieces.push(whole[at].clone());
                at += 1;
                continue;
            };
            call.prompt.pieces.push(Piece::Copy(seat, start, length));
            // Seats then share one copy of the text in memory too.
            whole[at..at + length].clone_from_slice(&self.latest[&seat][start..start + length]);
            at += length;
        }
        self.remember(call.seat, whole);
    }

    /// The whole prompt of a stored call.
    pub fn restore(&mut self, call: &ModelCall) -> StoredPrompt {
        let run = |piece| match piece {
            &Piece::Copy(seat, start, length) => (self.latest.get(&seat))
                .and_then(|pieces| pieces.get(start..start.checked_add(length)?))
                .unwrap_or_default(),
            Piece::System(_)
            | Piece::User(_)
            | Piece::Assistant(_)
            | Piece::Schema(_)
            | Piece::Extras(_) => std::slice::from_ref(piece),
        };
        let pieces: Vec<Piece> = call.prompt.pieces.iter().flat_map(run).cloned().collect();
        self.remember(call.seat, pieces.clone());
        StoredPrompt { sampling: call.prompt.sampling, pieces }
    }

    fn remember(&mut self, seat: SeatId, pieces: Vec<Piece>) {
        self.latest.insert(seat, pieces);
        self.last_seat = Some(seat);
    }

    /// The longest run at the start of `wanted` that can be copied. Only two prompts are searched:
    /// the seat's own has the older history, and the last caller's has what happened since.
    fn longest_run(&self, wanted: &[Piece], own: SeatId) -> Option<(SeatId, usize, usize)> {
        let sources = [Some(own), self.last_seat.filter(|last| *last != own)].into_iter().flatten();
        let runs = sources.filter_map(|seat| Some((seat, self.latest.get(&seat)?))).flat_map(
            |(seat, pieces)| {
                (0..pieces.len()).map(move |start| {
                    let alike = pieces[start..].iter().zip(wanted).take_while(|(a, b)| a == b);
                    (seat, start, alike.count())
                })
            },
        );
        runs.filter(|(_, _, length)| *length > 0).max_by_key(|(_, _, length)| *length)
    }
}
