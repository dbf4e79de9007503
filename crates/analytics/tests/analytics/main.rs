//! Reports, exports and statistics, on meetings that the runner has really held.

mod coverage;
mod database;
mod effects;
mod exports;
mod reports;
mod statements;
mod statistics;
