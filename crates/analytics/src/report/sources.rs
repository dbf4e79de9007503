//! Reads all that the parts of a report are worked out from.

use std::panic::resume_unwind;
use std::path::Path;

use tourmeet_store::Store;

use super::labels;
use crate::database::Database;
use crate::grouping::{Factors, Grouping};
use crate::listing::Listing;
use crate::outcomes::{Chosen, Outcomes};
use crate::raters::Raters;
use crate::{Error, Result, Selection};

pub(super) struct Sources<'a> {
    pub selection: &'a Selection,
    pub database: &'a Database,
    pub listing: &'a Listing,
    pub factors: &'a Factors<'a>,
    pub outcomes: &'a Outcomes,
    pub raters: &'a Raters,
    /// The conditions, whatever people's labels.
    pub grouping: &'a Grouping,
    /// The conditions split by label, if anyone has one or that is asked for.
    pub labelled: Option<&'a Grouping>,
}

impl Sources<'_> {
    /// Reads the sources and gives them to `work`, on a thread of its own. This takes seconds for a large
    /// database, and Polars cannot run on a runtime's own thread.
    pub(super) async fn read<T: Send + 'static>(
        store: &Store,
        selection: &Selection,
        work: impl FnOnce(&Sources) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (path, selection) = (store.path().to_owned(), selection.clone());
        let reading = tokio::task::spawn_blocking(move || read_from(&path, &selection, work)).await;
        reading.unwrap_or_else(|error| resume_unwind(error.into_panic()))
    }

    /// The conditions of the report's main tables.
    pub(super) fn shown(&self) -> &Grouping {
        self.labelled.filter(|_| self.factors.by_label).unwrap_or(self.grouping)
    }
}

fn read_from<T>(
    path: &Path,
    selection: &Selection,
    work: impl FnOnce(&Sources) -> Result<T>,
) -> Result<T> {
    let database = &Database::open(path)?;
    let listing = &Listing::read(database, selection)?;
    let factors = &Factors::choose(database, listing, selection)?;
    if listing.entries.is_empty() {
        let why = format!("{}: has no meetings; `tourmeet run` holds some", path.display());
        return Err(Error::Selection(why));
    }
    let chosen = Chosen::all_of(listing);
    Chosen::fill_table(&chosen, database)?;
    let raters = &Raters::choose(database, selection)?;
    let outcomes = &Outcomes::read(database, path, &chosen, raters)?;
    let grouping = &Grouping::new(listing, factors, None)?;
    let labelled = labels::grouping(listing, factors, outcomes)?;
    let labelled = labelled.as_ref();
    work(&Sources { selection, database, listing, factors, outcomes, raters, grouping, labelled })
}
