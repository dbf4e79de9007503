//! Seats and searches that wrap or stand in for others.

use std::sync::Arc;
use std::time::Duration;

use tourmeet_core::{BoxFuture, Findings, Request, Response, Search, Seat, Task, View};

use crate::{Meter, Offer};

/// Stands in for a guest's seat. It never replies, since a guest's moves come through the door.
pub(crate) struct Vacant;

impl Seat<Offer> for Vacant {
    fn respond<'a>(&'a self, _: &'a Request, _: &'a View<Offer>) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(std::future::pending())
    }
}

/// A seat that waits before it speaks, so that people can follow the meeting.
pub(crate) struct Paced {
    pub inner: Box<dyn Seat<Offer>>,
    pub pause: Duration,
    pub meter: Arc<Meter>,
}

impl Seat<Offer> for Paced {
    fn respond<'a>(
        &'a self,
        request: &'a Request,
        view: &'a View<Offer>,
    ) -> BoxFuture<'a, Response<Offer>> {
        Box::pin(async move {
            if !matches!(request.task, Task::Propose | Task::Rate) {
                self.meter.unless_stopped(tokio::time::sleep(self.pause)).await;
            }
            self.inner.respond(request, view).await
        })
    }
}

/// A search that gives the catalogue's results, and then the web's.
pub(super) struct CatalogueAndWeb {
    pub catalogue: Arc<dyn Search>,
    pub web: Arc<dyn Search>,
}

impl Search for CatalogueAndWeb {
    fn search<'a>(&'a self, query: &'a str) -> BoxFuture<'a, Findings> {
        Box::pin(async move {
            let known = self.catalogue.search(query).await;
            let mut findings = self.web.search(query).await;
            findings.results.splice(..0, known.results);
            findings
        })
    }
}
