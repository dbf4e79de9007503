//! The store, on real SQLite files.

mod claims;
mod migrations;
mod spending;
