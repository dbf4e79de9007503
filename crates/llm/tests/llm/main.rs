//! Each wire format against a mock server.

mod counting;
mod dialects;
mod errors;
mod extras;
mod limits;
mod listening;
mod outages;
mod replies;
mod requests;
mod schemas;
mod streams;
mod support;
