//! Stand-ins for models, which give a stored reply and keep the request instead of sending it.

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
    slots: Arc<SharedSlots>,
}

/// What a seat did, and the model and prompt that it asked, if it asked one.
pub(crate) struct Played {
    pub response: Response<Offer>,
    pub asked: Option<(String, ChatRequest)>,
}

/// How a [`Playback`] and its models pass a reply one way and a request the other.
#[derive(Default)]
struct SharedSlots(Mutex<Slots>);

#[derive(Default)]
struct Slots {
    reply: Option<ModelCall>,
    asked: Option<(String, ChatRequest)>,
}

impl SharedSlots {
    fn lock(&self) -> MutexGuard<'_, Slots> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Playback {
    pub(crate) fn new(scenario: &Scenario, seed: Seed) -> Result<Self, String> {
        let slots = Arc::<SharedSlots>::default();
        let table = seating::seat(&Profiles::new(scenario, seed), None, &|name| {
            Ok(Arc::new(StoredModel { name: name.without_server(), slots: slots.clone() }))
        })?;
        Ok(Self { table, slots })
    }

    /// Puts `request` to its seat, whose model gives `reply`. With no `reply`, the model's request
    /// is left unsent. Returns none if the seat would have to wait for something.
    pub(crate) fn ask(&self, request: &Request, reply: Option<&ModelCall>) -> Option<Played> {
        self.slots.lock().reply = reply.cloned();
        let view = self.table.meeting.view(request);
        let response =
            self.table.seats[request.seat.index()].respond(request, &view).now_or_never()?;
        Some(Played { response, asked: self.slots.lock().asked.take() })
    }
}

struct StoredModel {
    name: String,
    slots: Arc<SharedSlots>,
}

impl ChatModel for StoredModel {
    fn name(&self) -> &str {
        &self.name
    }

    fn narrows_schemas(&self) -> bool {
        false
    }

    fn chat(&self, sent: ChatRequest) -> BoxFuture<'_, Exchange> {
        let mut slots = self.slots.lock();
        slots.asked = Some((self.name.clone(), sent.clone()));
        Box::pin(std::future::ready(match slots.reply.take() {
            Some(call) => stored_exchange(call, sent),
            None => Exchange::unsent(sent),
        }))
    }
}

/// What a stored call gave, as the answer to `sent`.
pub(crate) fn stored_exchange(call: ModelCall, sent: ChatRequest) -> Exchange {
    Exchange {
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
    }
}
