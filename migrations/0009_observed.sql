-- What real people did in a scenario, beside what simple baselines would do there. The rows follow from
-- the scenario's `observed` and its profiles, and are replaced whenever its file is run. They are kept for
-- a setup even before it has a meeting.

CREATE TABLE observed_outcomes (
    setup_id       TEXT NOT NULL,
    -- 'people', 'chance', 'commonest', 'average' or 'least_misery'.
    source         TEXT NOT NULL,
    agreed         INTEGER,
    -- The chosen options as a JSON list, in the order of the issues. Chance has none.
    choices        TEXT,
    -- Whether they are the people's. For chance, this and the next three are means over the valid outcomes.
    same_choice    REAL,
    welfare        REAL,
    welfare_ratio  REAL,
    pareto_optimal REAL,
    PRIMARY KEY (setup_id, source)
) WITHOUT ROWID;

-- A baseline's satisfaction is 1 + 9 times the person's utility for its outcome.
CREATE TABLE observed_satisfaction (
    setup_id     TEXT NOT NULL,
    source       TEXT NOT NULL,
    participant  TEXT NOT NULL,
    satisfaction REAL NOT NULL,
    PRIMARY KEY (setup_id, source, participant)
) WITHOUT ROWID;
