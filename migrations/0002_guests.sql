-- People's ratings of a transcript, apart from the models' in `evaluations`.
CREATE TABLE human_ratings (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    rater      TEXT NOT NULL,
    metric     TEXT NOT NULL,
    score      INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    rated_at   TEXT NOT NULL,
    PRIMARY KEY (meeting_id, rater, metric)
) WITHOUT ROWID;

CREATE VIEW advice AS
SELECT meeting_id, seq AS event_seq, turn, json_extract(data, '$.from') AS adviser,
       json_extract(data, '$.message') AS message
FROM events WHERE kind = 'advised';
