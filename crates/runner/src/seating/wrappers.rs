//! Seats and searches that add one thing to others.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_core::{BoxFuture, Findings, Request, Response, Search, Seat, Task, View};

use crate::{Meter, Offer};

/// A guest's, whose replies come through the door.
pub(crate) struct Vacant;

impl Seat<Offer> for Vacant {
    fn respond<'a>(&'a self, _: &'a Request, _: &'a View<Offer>) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(std::future::pending())
    }
}

/// Waits before it speaks, so that people can follow.
pub(crate) struct Paced(pub Box<dyn Seat<Offer>>, pub Duration, pub Arc<Meter>);

impl Seat<Offer> for Paced {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<Offer>,
    ) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(async move {
            if !matches!(request.task, Task::Propose | Task::Rate) {
                self.2.unless_stopped(tokio::time::sleep(self.1)).await;
            }
            self.0.respond(request, view).await
        })
    }
}

/// The catalogue's results, and then the web's.
pub(super) struct Both(pub Arc<dyn Search>, pub Arc<dyn Search>);

impl Search for Both {
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings> {
        Box::pin(async move {
            let (known, mut findings) = (self.0.search(query).await, self.1.search(query).await);
            findings.results.splice(..0, known.results);
            findings
        })
    }
}
