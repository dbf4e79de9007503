-- The day of the trip that a stop is on, counted from 1. `day` counts the midnights that have passed
-- since that day began.
ALTER TABLE stops ADD COLUMN trip_day INTEGER NOT NULL DEFAULT 1;

-- Whether someone who is present goes elsewhere meanwhile; null if the group may not split.
ALTER TABLE stops ADD COLUMN split INTEGER;

-- Where the group sleeps; null if the tour has no base. The base is not a row of `stops`.
ALTER TABLE proposals ADD COLUMN base TEXT;

-- Each person at each stop, with what they pay there and on the way, in the stop's currency.
CREATE TABLE stop_people (
    meeting_id  TEXT NOT NULL,
    proposal_id TEXT NOT NULL,
    position    INTEGER NOT NULL,
    name        TEXT NOT NULL,
    cost        REAL NOT NULL,
    PRIMARY KEY (meeting_id, proposal_id, position, name),
    FOREIGN KEY (meeting_id, proposal_id, position) REFERENCES stops
) WITHOUT ROWID;

-- Until now, everyone went to every stop and paid the same.
INSERT INTO stop_people
SELECT meeting_id, proposal_id, position, participants.name, cost + transport_cost
FROM stops JOIN participants USING (meeting_id);
