//! What all requests share.

use std::path::Path;
use std::sync::Arc;

use axum::extract::State;
use tokio::sync::watch;
use tourmeet_runner::{Caps, Config, Record, Store, StoreError};

use crate::failure::{Failure, Result};
use crate::rooms::Rooms;
use crate::scene::LiveState;

pub(crate) type Shared = State<Arc<App>>;

pub(crate) struct App {
    pub writer: Store,
    /// Apart from the writer, so that no reader holds up a meeting.
    pub reader: Store,
    /// Replaced when a key is typed in.
    pub config: watch::Sender<Arc<Config>>,
    pub caps: Caps,
    pub rooms: Rooms,
}

impl App {
    pub(crate) async fn open(path: &Path, config: Config, caps: Caps) -> Result<Self, StoreError> {
        let (writer, reader) = (Store::open(path).await?, Store::open(path).await?);
        let config = watch::Sender::new(Arc::new(config));
        Ok(Self { writer, reader, config, caps, rooms: Rooms::default() })
    }

    pub(crate) fn config(&self) -> Arc<Config> {
        self.config.borrow().clone()
    }

    /// Only a whole id will do: a prefix that names one meeting today may name two tomorrow.
    pub(crate) async fn record(&self, id: &str) -> Result<Record> {
        self.reader.row(id).await?.ok_or_else(|| Failure::unknown("meeting", id))?;
        Ok(Record::load(&self.reader, id).await?)
    }

    /// At a meeting as it is now, whoever is running it.
    pub(crate) async fn look<T>(&self, id: &str, mut at: impl FnMut(&LiveState) -> T) -> Result<T> {
        if let Some(seen) = self.rooms.get(id).and_then(|room| room.look(&mut at)) {
            return Ok(seen);
        }
        // In this order, a meeting that is no longer held is read whole.
        let (_, is_held) = self.reader.pulse(id).await?;
        let record = self.record(id).await?;
        Ok(at(&LiveState::stored(record, is_held, self.rooms.last_word(id))))
    }

    /// For work that takes long, on a thread and a connection of its own.
    pub(crate) async fn apart<T: Send + 'static>(
        &self,
        work: impl AsyncFnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (path, runtime) = (self.reader.path().to_owned(), tokio::runtime::Handle::current());
        let task = async move || {
            let store = Store::open_existing(&path).await?;
            let result = work(&store).await;
            store.close().await?;
            result
        };
        tokio::task::spawn_blocking(move || runtime.block_on(task())).await?
    }

    /// The same, for work that needs the config and no database.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Config) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let config = self.config();
        tokio::task::spawn_blocking(move || work(&config)).await?
    }
}
