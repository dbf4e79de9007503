//! Claiming a meeting, which gives one process the sole right to write its log.

use std::sync::Arc;

use sqlx::Connection;

use crate::error::Fault;
use crate::owner::Owner;
use crate::rows::{Rows, row};
use crate::sql::sql;
use crate::{MeetingLog, NewMeeting, Store, StoreError};

sql! {
    OWNER_AND_LENGTH = "SELECT owner, (SELECT coalesce(max(seq), 0) FROM events WHERE meeting_id = ?1)
        FROM meetings LEFT JOIN claims USING (meeting_id) WHERE meeting_id = ?1";
}

/// Settings for a connection that writes. A statement with many rows keeps a journal of its own,
/// which would otherwise go to a file. Checkpoints are made rare, so that a page that is written
/// again and again is copied out of the write-ahead log less often.
const FOR_WRITING: &str =
    "PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 8000; PRAGMA cache_size = -8192";

impl Store {
    /// Registers a new meeting, or claims a stored one. Returns none if some process is already
    /// running it. If the caller found no such meeting (`seems_new`), the registration is first
    /// tried in a commit that other meetings share, which is faster.
    #[doc(hidden)]
    pub async fn claim(
        &self,
        meeting: NewMeeting,
        seems_new: bool,
    ) -> Result<Option<MeetingLog>, StoreError> {
        self.try_claim(meeting, seems_new).await.map_err(|fault| StoreError::new(&self.path, fault))
    }

    async fn try_claim(
        &self,
        meeting: NewMeeting,
        seems_new: bool,
    ) -> Result<Option<MeetingLog>, Fault> {
        let owner = self.become_owner().await?;
        let id = meeting.meeting_id.clone();
        let Some(claim) = owner.claim(&id).map(Arc::new) else { return Ok(None) };
        let mut log = MeetingLog::new(self.clone(), meeting, claim.clone());
        if seems_new {
            let mut rows = log.register()?;
            row!(rows, Claim { meeting_id: id, owner: owner.name });
            match self.commit(rows.into(), &claim).await {
                // Another process registered it in the meantime, so it is claimed as a stored one.
                Err(Fault::Contended) => {}
                registered => return registered.map(|()| Some(log.claimed())),
            }
        }
        let mut connection = self.connection.lock().await;
        let mut db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let stored = sqlx::query_as::<_, (Option<String>, u32)>(OWNER_AND_LENGTH);
        let mut rows = Rows::default();
        match stored.bind(&id).fetch_optional(&mut *db).await? {
            None => rows = log.register()?,
            Some((Some(other), _))
                if other != owner.name && Owner::is_running(&self.path, &other, &id) =>
            {
                claim.mark_row_absent();
                return Ok(None);
            }
            Some((_, length)) => log.length = length,
        }
        row!(rows, Claim { meeting_id: id, owner: owner.name });
        row!(rows, Reopen { meeting_id: id });
        Rows::write(&[&rows], &mut db).await?;
        db.commit().await?;
        Ok(Some(log.claimed()))
    }

    async fn become_owner(&self) -> Result<Arc<Owner>, Fault> {
        if let Some(owner) = self.owner.get() {
            return Ok(owner.clone());
        }
        let mut connection = self.connection.lock().await;
        // Another meeting may have got here first, while this one waited for the connection.
        if let Some(owner) = self.owner.get() {
            return Ok(owner.clone());
        }
        sqlx::raw_sql(FOR_WRITING).execute(&mut *connection).await?;
        let db = connection.begin_with("BEGIN IMMEDIATE").await?;
        let owner = Arc::new(Owner::new(&self.path).map_err(Fault::NoLock)?);
        db.rollback().await?;
        Ok(self.owner.get_or_init(|| owner).clone())
    }
}
