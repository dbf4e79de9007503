//! The server's routes and guards, on a server inside the test's own process.

mod client;
mod guards;
mod guests;
mod openapi;
mod privacy;
mod results;
mod scenarios;
mod site;
mod watching;
