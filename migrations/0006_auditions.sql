-- The model calls of auditions. They belong to no meeting, since the other seats in an audition are
-- scripted. A request is never paid for twice: its `prompt_key` finds the reply that it had.
CREATE TABLE audition_calls (
    prompt_key TEXT NOT NULL,
    called_at  TEXT NOT NULL,
    model      TEXT NOT NULL,
    part       TEXT NOT NULL,
    seed       INTEGER NOT NULL,
    situation  INTEGER NOT NULL,
    -- The call as JSON, with its whole prompt, in the form that a `called` event has.
    call       TEXT NOT NULL
);

CREATE INDEX audition_calls_by_prompt ON audition_calls (prompt_key);
