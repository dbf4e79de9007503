-- The folder that the latest run of a setup read its templates from, so that `judge` can read the
-- rating templates as they are now. The setup may have no meeting yet.
CREATE TABLE template_folders (
    setup_id         TEXT PRIMARY KEY,
    folder           TEXT NOT NULL,
    -- The same folder from the database's own, if it is inside that. It holds when both are moved.
    folder_from_here TEXT
) WITHOUT ROWID;

-- The ratings that were asked for with other templates than those in the meeting's setup.
CREATE TABLE reworded_ratings (
    meeting_id    TEXT NOT NULL REFERENCES meetings,
    event_seq     INTEGER NOT NULL,
    template_hash TEXT NOT NULL,
    PRIMARY KEY (meeting_id, event_seq)
) WITHOUT ROWID;
