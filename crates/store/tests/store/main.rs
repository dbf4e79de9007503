//! The store, on real SQLite files.

mod claims;
mod database;
mod files;
mod merging;
mod migrations;
mod spending;
