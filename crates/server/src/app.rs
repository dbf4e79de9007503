//! What all requests share.

use std::path::Path;
use std::sync::Arc;

use axum::extract::State;
use tokio::sync::watch;
use tourmeet_runner::{Caps, Config, Record, Store, StoreError};

use crate::failure::{Failure, Result};
use crate::live_state::LiveState;
use crate::meeting_list::MeetingList;
use crate::reports::ReportCache;
use crate::running::{RunningMeeting, RunningMeetings};
use crate::seat_links::LinkSigner;

pub(crate) type Shared = State<Arc<App>>;

pub(crate) struct App {
    pub writer: Store,
    /// A second connection, so that reading never delays a meeting's commits.
    pub reader: Store,
    /// Replaced when a key is typed in.
    pub config: watch::Sender<Arc<Config>>,
    pub caps: Caps,
    pub running: RunningMeetings,
    pub links: LinkSigner,
    pub list: MeetingList,
    #[cfg_attr(not(feature = "reports"), expect(dead_code))]
    pub reports: ReportCache,
}

impl App {
    pub(crate) async fn open(
        path: &Path,
        config: Config,
        caps: Caps,
        links: LinkSigner,
    ) -> Result<Self, StoreError> {
        let writer = Store::open(path).await?;
        let reader = Store::open(path).await?;
        let config = watch::Sender::new(Arc::new(config));
        Ok(Self {
            writer,
            reader,
            config,
            caps,
            running: RunningMeetings::default(),
            links,
            list: MeetingList::default(),
            reports: ReportCache::default(),
        })
    }

    pub(crate) fn config(&self) -> Arc<Config> {
        self.config.borrow().clone()
    }

    /// Loads a stored meeting. It takes only a whole id, because a prefix that names one meeting
    /// today may name two tomorrow.
    pub(crate) async fn record(&self, id: &str) -> Result<Record> {
        self.reader.row(id).await?.ok_or_else(|| Failure::unknown("meeting", id))?;
        Ok(Record::load(&self.reader, id).await?)
    }

    /// The meeting with this id, which this server must be running.
    pub(crate) async fn running_meeting(&self, id: &str) -> Result<Arc<RunningMeeting>> {
        let Some(meeting) = self.running.get(id) else {
            self.record(id).await?;
            return Err(Failure::conflict(
                "the meeting is paused, has ended, or is run by another process",
            ));
        };
        Ok(meeting)
    }

    /// Calls `read` with a meeting's present state, whether or not this server is running it.
    pub(crate) async fn read_state<T>(
        &self,
        id: &str,
        mut read: impl FnMut(&LiveState) -> T,
    ) -> Result<T> {
        if let Some(result) = self.running.get(id).and_then(|meeting| meeting.read_state(&mut read))
        {
            return Ok(result);
        }
        // The claim is checked first, so that if the meeting is no longer running, the record that
        // is read next has all its events.
        let (_, is_running) = self.reader.pulse(id).await?;
        let record = self.record(id).await?;
        Ok(read(&LiveState::stored(record, is_running, self.running.stop_reason(id))))
    }

    /// Runs slow work that needs the config on a thread of its own, so that it delays no other
    /// request.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Config) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let config = self.config();
        tokio::task::spawn_blocking(move || work(&config)).await?
    }
}
