//! Stores each call of an audition before its reply is used, and makes no call whose reply is stored.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::json;
use tourmeet_core::chat::{ChatModel, ChatRequest, ErrorKind, Exchange, ModelCall};
use tourmeet_core::{BoxFuture, SeatId, digest};
use tourmeet_llm::{Meter, Spent};
use tourmeet_store::{AuditionPlace, Store, StoreError};

use crate::playback::stored_exchange;
use crate::{Totals, logging};

/// The calls of one situation.
pub(super) struct CallLog {
    store: Store,
    place: AuditionPlace,
    seat: SeatId,
    meter: Arc<Meter>,
    /// The totals that have not been taken yet, or the database's fault.
    outcome: Mutex<Result<Totals, StoreError>>,
}

impl CallLog {
    pub(super) fn new(store: Store, place: AuditionPlace, seat: SeatId, meter: Arc<Meter>) -> Self {
        Self { store, place, seat, meter, outcome: Mutex::new(Ok(Totals::default())) }
    }

    fn outcome(&self) -> MutexGuard<'_, Result<Totals, StoreError>> {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn take_totals(&self) -> Result<Totals, StoreError> {
        std::mem::replace(&mut self.outcome(), Ok(Totals::default()))
    }

    fn count(&self, call: &ModelCall) {
        if let Ok(totals) = &mut *self.outcome() {
            *totals += Totals::of_stored_call(call);
        }
    }
}

/// A model whose calls go through a [`CallLog`].
pub(super) struct StoredCalls {
    pub model: Arc<dyn ChatModel>,
    pub log: Arc<CallLog>,
}

impl StoredCalls {
    async fn stored_or_new(&self, request: &ChatRequest) -> Result<Exchange, StoreError> {
        let CallLog { store, place, seat, meter, .. } = &*self.log;
        let parts: Vec<_> = request.parts().collect();
        let key = digest(
            &json!([self.name(), request.system, parts, request.schema, request.sampling])
                .to_string(),
        );
        let mut stored = store.audition_calls(&key).await?;
        for call in &stored {
            self.log.count(call);
            let totals = Totals::of_stored_call(call);
            meter.charge(Spent {
                cost: totals.cost + totals.guessed_cost,
                tokens: totals.usage.total() + totals.guessed_tokens,
            });
        }
        if let Some(call) = stored.pop().filter(|call| call.result().is_ok()) {
            return Ok(stored_exchange(call, request.clone()));
        }
        let mut failures = 0;
        loop {
            let exchange = self.model.chat(request.clone()).await;
            if !exchange.result.as_ref().is_err_and(|error| error.kind == ErrorKind::Stopped) {
                let call = ModelCall::new(*seat, self.name(), "audition", 1, &exchange);
                store.add_audition_call(&key, *place, &call).await?;
                self.log.count(&call);
            }
            let Err(error) = &exchange.result else { return Ok(exchange) };
            failures += 1;
            let Some(wait) = error.retry.and_then(|retry| retry.wait(failures, 0.0)) else {
                return Ok(exchange);
            };
            logging::retrying(error, failures, wait);
            meter.unless_stopped(tokio::time::sleep(wait)).await;
        }
    }
}

impl ChatModel for StoredCalls {
    fn name(&self) -> &str {
        self.model.name()
    }

    fn narrows_schemas(&self) -> bool {
        self.model.narrows_schemas()
    }

    fn chat(&self, request: ChatRequest) -> BoxFuture<'_, Exchange> {
        Box::pin(async move {
            match self.stored_or_new(&request).await {
                // An unusable reply is a wrong answer here, and no reason to stop.
                Ok(exchange) => Exchange { may_halt: false, ..exchange },
                Err(error) => {
                    *self.log.outcome() = Err(error);
                    Exchange::unsent(request)
                }
            }
        })
    }
}
