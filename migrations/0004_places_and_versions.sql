-- The place in the catalogue that a stop was checked against; null if the stop is unverified.
ALTER TABLE stops ADD COLUMN place TEXT;
-- Whether `cost` is 0 only because the catalogue has no price for that place.
ALTER TABLE stops ADD COLUMN price_unknown INTEGER NOT NULL DEFAULT 0;

-- Version 0.1 did not record a stop's place. It did check every stop that was named exactly as a
-- place or as one of its aliases, so those count as verified.
CREATE TEMP TABLE listed (
    setup_id TEXT, name TEXT, place TEXT, has_no_price INTEGER, PRIMARY KEY (setup_id, name)
) WITHOUT ROWID;

INSERT OR IGNORE INTO listed
SELECT setup_id, names.value, places.value ->> 'name', places.value ->> 'price' ISNULL
FROM setups,
     json_each(definition, '$.constraints.places.places') AS places,
     json_each(json_insert(places.value -> 'aliases', '$[#]', places.value ->> 'name')) AS names;

UPDATE stops SET place = listed.place, price_unknown = has_no_price AND cost = 0
FROM meetings JOIN listed USING (setup_id)
WHERE meetings.meeting_id = stops.meeting_id AND listed.name = stops.name;

DROP TABLE listed;

-- What the server said had answered the call, which may differ from the model that was asked for.
ALTER TABLE model_calls ADD COLUMN served_model TEXT;
ALTER TABLE model_calls ADD COLUMN fingerprint TEXT;

-- The versions that wrote a meeting's events from `first_seq` on. A meeting that another version
-- resumed has a row for each.
CREATE TABLE versions (
    meeting_id TEXT NOT NULL REFERENCES meetings,
    first_seq  INTEGER NOT NULL,
    program    TEXT NOT NULL,
    engine     TEXT NOT NULL,
    checker    TEXT NOT NULL,
    rules      TEXT NOT NULL,
    prompts    TEXT NOT NULL,
    PRIMARY KEY (meeting_id, first_seq)
) WITHOUT ROWID;

-- Version 0.1 recorded only a digest of its templates, so its other parts go by its number.
INSERT INTO versions
SELECT meeting_id, 1, version, version, version, version, prompt_hash FROM meetings;
