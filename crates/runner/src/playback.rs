//! Models that call nobody: they give a stored reply, and keep the request.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures_util::FutureExt;
use tourmeet_core::chat::{ChatModel, ChatRequest, Exchange, ModelCall};
use tourmeet_core::{BoxFuture, Request, Response, Seed};
use tourmeet_measures::Profiles;
use tourmeet_subject::Offer;

use crate::seating::SeatedMeeting;
use crate::{Scenario, seating};

/// A meeting whose models are all played back.
pub(crate) struct Playback {
    pub table: SeatedMeeting<Offer>,
    tape: Arc<Tape>,
}

/// What a seat did, and the model and prompt that it asked, if it asked one.
pub(crate) struct Played {
    pub response: Response<Offer>,
    pub asked: Option<(String, ChatRequest)>,
}

#[derive(Default)]
struct Tape(Mutex<Reels>);

#[derive(Default)]
struct Reels {
    reply: Option<ModelCall>,
    asked: Option<(String, ChatRequest)>,
}

impl Tape {
    fn reels(&self) -> MutexGuard<'_, Reels> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Playback {
    pub(crate) fn new(scenario: &Scenario, seed: Seed) -> Result<Self, String> {
        let tape = Arc::<Tape>::default();
        let table = seating::seat(&Profiles::new(scenario, seed), None, &|name| {
            Ok(Arc::new(Model { name: name.without_server(), tape: tape.clone() }))
        })?;
        Ok(Self { table, tape })
    }

    /// With no `reply`, a model's request is left unsent.
    pub(crate) fn ask(&self, request: &Request, reply: Option<&ModelCall>) -> Option<Played> {
        self.tape.reels().reply = reply.cloned();
        let view = self.table.meeting.view(request);
        let response =
            self.table.seats[request.seat.index()].respond(request, &view).now_or_never()?;
        Some(Played { response, asked: self.tape.reels().asked.take() })
    }
}

struct Model {
    name: String,
    tape: Arc<Tape>,
}

impl ChatModel for Model {
    fn name(&self) -> &str {
        &self.name
    }

    fn narrows_schemas(&self) -> bool {
        false
    }

    fn chat(&self, sent: ChatRequest) -> BoxFuture<'_, Exchange> {
        let mut reels = self.tape.reels();
        reels.asked = Some((self.name.clone(), sent.clone()));
        Box::pin(std::future::ready(match reels.reply.take() {
            Some(call) => Exchange {
                sent,
                result: call.result(),
                usage: call.usage,
                cost: call.cost,
                unreported: call.unreported,
                latency_ms: call.latency_ms,
                served_model: call.served_model,
                fingerprint: call.fingerprint,
                extras: None,
                may_halt: call.halted,
            },
            None => Exchange::unsent(sent),
        }))
    }
}
