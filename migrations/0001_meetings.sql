-- Marks the file as ours: "TRMT".
PRAGMA application_id = 0x54524D54;

-- A scenario as it was run: every default filled in, the catalogue and models included.
CREATE TABLE setups (
    setup_id   TEXT PRIMARY KEY,
    definition TEXT NOT NULL
);

CREATE TABLE meetings (
    meeting_id        TEXT PRIMARY KEY,
    scenario_id       TEXT NOT NULL,
    setup_id          TEXT NOT NULL REFERENCES setups,
    title             TEXT NOT NULL,
    seed              INTEGER NOT NULL,
    repeat            INTEGER NOT NULL,
    rotation          INTEGER NOT NULL DEFAULT 0,
    parent_id         TEXT,
    fork_turn         INTEGER,
    -- What every seat's seeds are derived from. A fork inherits it.
    root_seed         INTEGER NOT NULL,
    status            TEXT NOT NULL DEFAULT 'running',
    end_reason        TEXT,
    error             TEXT,
    turns             INTEGER NOT NULL DEFAULT 0,
    final_proposal_id TEXT,
    duration_ms       INTEGER NOT NULL DEFAULT 0,
    started_at        TEXT NOT NULL,
    ended_at          TEXT,
    version           TEXT NOT NULL,
    prompt_hash       TEXT NOT NULL
);

-- Which process is running a meeting. A claim holds only while its owner's lock file is locked.
CREATE TABLE claims (
    meeting_id TEXT PRIMARY KEY REFERENCES meetings,
    owner      TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE participants (
    meeting_id      TEXT NOT NULL REFERENCES meetings,
    seat            INTEGER NOT NULL,
    name            TEXT NOT NULL,
    role            TEXT NOT NULL,
    agent           TEXT NOT NULL,
    model           TEXT,
    satisfaction    INTEGER,
    rated_by        TEXT,
    utility         REAL,
    opening_utility REAL,
    conceded        REAL,
    reservation     REAL,
    checked_acts    INTEGER,
    against_profile INTEGER,
    PRIMARY KEY (meeting_id, seat)
) WITHOUT ROWID;

-- The truth. Every table below is written from it, in the same transaction.
CREATE TABLE events (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    seq        INTEGER NOT NULL,
    turn       INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    at         TEXT NOT NULL,
    elapsed_ms INTEGER NOT NULL,
    format     INTEGER NOT NULL,
    data       TEXT NOT NULL,
    PRIMARY KEY (meeting_id, seq)
);

CREATE TABLE action_log (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    turn       INTEGER NOT NULL,
    event_seq  INTEGER NOT NULL,
    phase      TEXT NOT NULL,
    speaker    TEXT NOT NULL,
    action     TEXT,
    target     TEXT,
    status     TEXT NOT NULL,
    message    TEXT,
    query      TEXT,
    error      TEXT,
    PRIMARY KEY (meeting_id, turn, event_seq)
) WITHOUT ROWID;

-- Actions are counted without reading their messages.
CREATE INDEX action_kinds ON action_log (meeting_id, action, turn, status);

-- Parallel ballots arrive in any order, but their turns are numbered in seat order.
CREATE VIEW actions AS
SELECT meeting_id,
       row_number() OVER (PARTITION BY meeting_id ORDER BY turn, event_seq) AS seq,
       turn, phase, speaker, action, target, status, message, query, error, event_seq
FROM action_log;

CREATE TABLE proposals (
    meeting_id  TEXT NOT NULL REFERENCES meetings,
    proposal_id TEXT NOT NULL,
    number      INTEGER NOT NULL,
    turn        INTEGER NOT NULL,
    proposer    TEXT NOT NULL,
    adopted     INTEGER NOT NULL DEFAULT 0,
    tally       TEXT,
    total_cost  REAL,
    currency    TEXT,
    event_seq   INTEGER NOT NULL,
    proposer_seat  INTEGER,
    lowest_utility REAL,
    PRIMARY KEY (meeting_id, proposal_id)
) WITHOUT ROWID;

CREATE TABLE stops (
    meeting_id                TEXT NOT NULL,
    proposal_id               TEXT NOT NULL,
    position                  INTEGER NOT NULL,
    name                      TEXT NOT NULL,
    description               TEXT NOT NULL,
    start_time                TEXT NOT NULL,
    day                       INTEGER NOT NULL,
    stay_duration             INTEGER NOT NULL,
    cost                      REAL NOT NULL,
    transport_mode            TEXT NOT NULL,
    transport_cost            REAL NOT NULL,
    travel_time_from_previous INTEGER NOT NULL,
    currency                  TEXT NOT NULL,
    PRIMARY KEY (meeting_id, proposal_id, position),
    FOREIGN KEY (meeting_id, proposal_id) REFERENCES proposals
) WITHOUT ROWID;

CREATE TABLE choices (
    meeting_id  TEXT NOT NULL,
    proposal_id TEXT NOT NULL,
    position    INTEGER NOT NULL,
    issue       TEXT NOT NULL,
    option      TEXT NOT NULL,
    PRIMARY KEY (meeting_id, proposal_id, position),
    FOREIGN KEY (meeting_id, proposal_id) REFERENCES proposals
) WITHOUT ROWID;

CREATE TABLE utilities (
    meeting_id  TEXT NOT NULL,
    proposal_id TEXT NOT NULL,
    name        TEXT NOT NULL,
    utility     REAL NOT NULL,
    vetoed      INTEGER NOT NULL,
    PRIMARY KEY (meeting_id, proposal_id, name),
    FOREIGN KEY (meeting_id, proposal_id) REFERENCES proposals
) WITHOUT ROWID;

CREATE TABLE measures (
    meeting_id     TEXT PRIMARY KEY REFERENCES meetings,
    agreed         INTEGER NOT NULL,
    rounds         INTEGER NOT NULL,
    welfare        REAL,
    least_utility  REAL,
    gini           REAL,
    most_conceded  TEXT,
    best_welfare   REAL,
    welfare_ratio  REAL,
    pareto_optimal INTEGER,
    exact          INTEGER
) WITHOUT ROWID;

CREATE TABLE commitments (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    event_seq  INTEGER NOT NULL,
    turn       INTEGER NOT NULL,
    speaker    TEXT NOT NULL,
    given      TEXT NOT NULL,
    accepts    TEXT NOT NULL,
    PRIMARY KEY (meeting_id, event_seq)
) WITHOUT ROWID;

CREATE TABLE overrides (
    meeting_id       TEXT NOT NULL REFERENCES meetings,
    event_seq        INTEGER NOT NULL,
    turn             INTEGER NOT NULL,
    speaker          TEXT NOT NULL,
    task             TEXT NOT NULL,
    reason           TEXT NOT NULL,
    original_action  TEXT,
    original_score   INTEGER,
    original_message TEXT,
    PRIMARY KEY (meeting_id, event_seq)
) WITHOUT ROWID;

CREATE TABLE deadlocks (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    event_seq  INTEGER NOT NULL,
    turn       INTEGER NOT NULL,
    remedy     TEXT NOT NULL,
    message    TEXT NOT NULL,
    PRIMARY KEY (meeting_id, event_seq)
) WITHOUT ROWID;

CREATE TABLE votes (
    meeting_id  TEXT NOT NULL,
    proposal_id TEXT NOT NULL,
    voter       TEXT NOT NULL,
    vote        TEXT NOT NULL,
    score       INTEGER,
    source      TEXT NOT NULL,
    voter_seat  INTEGER NOT NULL,
    PRIMARY KEY (meeting_id, proposal_id, voter),
    FOREIGN KEY (meeting_id, proposal_id) REFERENCES proposals
) WITHOUT ROWID;

CREATE TABLE proposal_attempts (
    meeting_id  TEXT NOT NULL REFERENCES meetings,
    event_seq   INTEGER NOT NULL,
    turn        INTEGER NOT NULL,
    proposer    TEXT NOT NULL,
    attempt     INTEGER NOT NULL,
    outcome     TEXT NOT NULL,
    proposal_id TEXT,
    PRIMARY KEY (meeting_id, event_seq)
) WITHOUT ROWID;

CREATE TABLE violations (
    meeting_id TEXT NOT NULL,
    event_seq  INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    code       TEXT NOT NULL,
    stop       INTEGER,
    message    TEXT NOT NULL,
    PRIMARY KEY (meeting_id, event_seq, position),
    FOREIGN KEY (meeting_id, event_seq) REFERENCES proposal_attempts
) WITHOUT ROWID;

CREATE TABLE model_calls (
    meeting_id         TEXT NOT NULL REFERENCES meetings,
    seq                INTEGER NOT NULL,
    turn               INTEGER NOT NULL,
    speaker            TEXT NOT NULL,
    model              TEXT NOT NULL,
    purpose            TEXT NOT NULL,
    attempt            INTEGER NOT NULL,
    outcome            TEXT NOT NULL,
    input_tokens       INTEGER NOT NULL,
    cached_tokens      INTEGER NOT NULL,
    cache_write_tokens INTEGER NOT NULL,
    output_tokens      INTEGER NOT NULL,
    reasoning_tokens   INTEGER NOT NULL,
    cost               REAL,
    latency_ms         INTEGER NOT NULL,
    seed               INTEGER,
    guessed_tokens     INTEGER,
    guessed_cost       REAL,
    PRIMARY KEY (meeting_id, seq)
) WITHOUT ROWID;

CREATE VIEW search_results AS
SELECT e.meeting_id, e.turn, e.seq AS event_seq, p.name AS speaker, r.key + 1 AS position,
       json_extract(r.value, '$.title') AS title, json_extract(r.value, '$.text') AS text,
       json_extract(r.value, '$.source') AS source
FROM events e, json_each(e.data, '$.results') r
JOIN participants p ON p.meeting_id = e.meeting_id AND p.seat = json_extract(e.data, '$.seat')
WHERE e.kind = 'searched';

CREATE TABLE evaluations (
    meeting_id  TEXT NOT NULL REFERENCES meetings,
    event_seq   INTEGER NOT NULL,
    metric      TEXT NOT NULL,
    participant TEXT,
    score       INTEGER NOT NULL,
    reason      TEXT NOT NULL,
    source      TEXT NOT NULL,
    model       TEXT,
    PRIMARY KEY (meeting_id, event_seq, metric)
) WITHOUT ROWID;

CREATE TABLE experiments (
    experiment TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    planned_at TEXT NOT NULL
);

-- The plan, written before it is run. A meeting that has not begun is not yet in `meetings`.
CREATE TABLE experiment_meetings (
    experiment TEXT NOT NULL REFERENCES experiments,
    condition  TEXT NOT NULL,
    meeting_id TEXT NOT NULL,
    -- Its scenario before any factor changed it, by which conditions are paired.
    unit       TEXT NOT NULL,
    -- The file, flags and seed that it was planned from.
    design     TEXT NOT NULL,
    PRIMARY KEY (experiment, condition, meeting_id)
) WITHOUT ROWID;

CREATE TABLE factors (
    experiment TEXT NOT NULL REFERENCES experiments,
    condition  TEXT NOT NULL,
    name       TEXT NOT NULL,
    value      TEXT NOT NULL,
    PRIMARY KEY (experiment, condition, name)
);

-- The counts behind every metric of a meeting.
CREATE VIEW meeting_metrics AS
SELECT meeting_id, scenario_id, status,
       end_reason IN ('consensus', 'adopted', 'max_turns', 'max_rounds')
           AND EXISTS (SELECT 1 FROM proposals WHERE meeting_id = m.meeting_id AND adopted) AS completed,
       end_reason = 'consensus' AS consensus,
       turns,
       (SELECT count(*) FROM action_log WHERE meeting_id = m.meeting_id
          AND coalesce(action, '') NOT IN ('answer', 'invite', 'arbitrate')) AS steps,
       (SELECT count(*) FROM proposals WHERE meeting_id = m.meeting_id) AS proposals,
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

-- Retries by cause are counted without reading every event.
CREATE INDEX refusals ON events (meeting_id) WHERE kind = 'refused';
