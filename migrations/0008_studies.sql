-- The researcher's word for a person, which nobody in the meeting is told.
ALTER TABLE participants ADD COLUMN label TEXT;

-- The latest answer of each respondent to each question. The log keeps the earlier ones.
CREATE TABLE answers (
    meeting_id  TEXT NOT NULL REFERENCES meetings,
    question    TEXT NOT NULL,
    -- Null if a judge answered.
    participant TEXT,
    source      TEXT NOT NULL,
    model       TEXT NOT NULL,
    asked       TEXT NOT NULL,
    text        TEXT NOT NULL,
    form        TEXT NOT NULL,
    lowest      INTEGER,
    highest     INTEGER,
    -- The choices, as a JSON list.
    choices     TEXT,
    -- Null if no valid answer came.
    answer      TEXT,
    -- The same as a number, if the question has a scale.
    score       INTEGER,
    reason      TEXT NOT NULL,
    event_seq   INTEGER NOT NULL
);

CREATE UNIQUE INDEX answers_by_respondent ON answers (meeting_id, question, coalesce(participant, ''), model);

CREATE TABLE private_ballots (
    meeting_id   TEXT NOT NULL,
    proposal_id  TEXT NOT NULL,
    voter        TEXT NOT NULL,
    vote         TEXT NOT NULL,
    score        INTEGER,
    message      TEXT NOT NULL,
    event_seq    INTEGER NOT NULL,
    -- The mean of the ballots that the voter heard before their public one, where `accept` is 1 and
    -- `reject` is 0. Null if they heard none.
    earlier_mean REAL,
    PRIMARY KEY (meeting_id, proposal_id, voter),
    FOREIGN KEY (meeting_id, proposal_id) REFERENCES proposals
) WITHOUT ROWID;

CREATE TABLE recommendations (
    meeting_id  TEXT PRIMARY KEY REFERENCES meetings,
    recommender TEXT NOT NULL,
    valid       INTEGER NOT NULL,
    error       TEXT,
    event_seq   INTEGER NOT NULL,
    -- The share of its places or options that the final plan has, if the group discussed it.
    survival    REAL
) WITHOUT ROWID;

-- These are apart from `violations`, which are the participants' own.
CREATE TABLE recommendation_violations (
    meeting_id TEXT NOT NULL REFERENCES recommendations,
    position   INTEGER NOT NULL,
    code       TEXT NOT NULL,
    stop       INTEGER,
    message    TEXT NOT NULL,
    PRIMARY KEY (meeting_id, position)
) WITHOUT ROWID;

-- As before, except that a baseline which gives a plan is complete, and that a recommended plan is
-- not counted among the group's proposals.
DROP VIEW meeting_metrics;

CREATE VIEW meeting_metrics AS
SELECT meeting_id, scenario_id, status,
       end_reason IN ('consensus', 'adopted', 'max_turns', 'max_rounds', 'no_discussion')
           AND EXISTS (SELECT 1 FROM proposals WHERE meeting_id = m.meeting_id AND adopted) AS completed,
       end_reason = 'consensus' AS consensus,
       turns,
       (SELECT count(*) FROM action_log WHERE meeting_id = m.meeting_id
          AND coalesce(action, '') NOT IN ('answer', 'invite', 'arbitrate')) AS steps,
       (SELECT count(*) FROM proposals WHERE meeting_id = m.meeting_id)
           - (SELECT count(*) FROM recommendations WHERE meeting_id = m.meeting_id AND valid) AS proposals,
       duration_ms / 1000.0 AS seconds,
       (SELECT count(*) FROM action_log WHERE meeting_id = m.meeting_id) AS actions,
       (SELECT count(*) FROM action_log WHERE meeting_id = m.meeting_id AND status = 'failed') AS failed_actions,
       (SELECT count(DISTINCT turn) FROM proposal_attempts WHERE meeting_id = m.meeting_id) AS tried_proposals,
       (SELECT count(*) FROM proposal_attempts WHERE meeting_id = m.meeting_id
          AND attempt = 1 AND outcome = 'constraint') AS first_try_errors,
       (SELECT count(*) FROM proposal_attempts a WHERE meeting_id = m.meeting_id AND outcome = 'constraint'
          AND NOT EXISTS (SELECT 1 FROM proposal_attempts WHERE meeting_id = a.meeting_id
                            AND turn = a.turn AND attempt > a.attempt)) AS last_try_errors,
       (SELECT coalesce(sum(input_tokens), 0) FROM model_calls WHERE meeting_id = m.meeting_id) AS input_tokens,
       (SELECT coalesce(sum(cached_tokens), 0) FROM model_calls WHERE meeting_id = m.meeting_id) AS cached_tokens,
       (SELECT coalesce(sum(output_tokens), 0) FROM model_calls WHERE meeting_id = m.meeting_id) AS output_tokens,
       (SELECT coalesce(sum(reasoning_tokens), 0) FROM model_calls WHERE meeting_id = m.meeting_id) AS reasoning_tokens,
       (SELECT iif(count(cost) = count(*), total(cost), NULL) FROM model_calls WHERE meeting_id = m.meeting_id) AS cost
FROM meetings m;

-- Two digests of each setup. The program fills in those of the setups that are stored already.
CREATE TABLE setup_keys (
    setup_id   TEXT PRIMARY KEY,
    -- Of its people, goals and constraints, by which reports pair meetings.
    pairing_id TEXT NOT NULL,
    -- Of all that its seats can see.
    seen_id    TEXT NOT NULL
) WITHOUT ROWID;

-- The meeting's model, rules and so on, as JSON, by which a report groups it before it has begun.
ALTER TABLE experiment_meetings ADD COLUMN planned TEXT;

-- The file that the experiment was last run from, and the flags that changed it, as a JSON list.
ALTER TABLE experiments ADD COLUMN file_name TEXT;
ALTER TABLE experiments ADD COLUMN file_text TEXT;
ALTER TABLE experiments ADD COLUMN flags TEXT;
