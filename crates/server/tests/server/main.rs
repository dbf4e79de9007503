//! The server's routes and guards, on a server inside the test's own process.

mod client;
mod drafting;
mod editing;
mod finding;
mod guards;
mod guests;
mod openapi;
mod privacy;
mod results;
mod scenarios;
mod seat_links;
mod site;
mod uploads;
mod watching;
