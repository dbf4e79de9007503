//! Each wire format against a mock server.

mod counting;
mod errors;
mod extras;
mod replies;
mod requests;
mod schemas;
mod streams;
mod support;
