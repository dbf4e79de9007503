-- The parts of a plan that this file holds: one if a task wrote it, and several after a merge.
CREATE TABLE shards (
    plan     TEXT NOT NULL,
    shard    INTEGER NOT NULL,
    shards   INTEGER NOT NULL,
    meetings INTEGER NOT NULL,
    PRIMARY KEY (plan, shard)
) WITHOUT ROWID;
