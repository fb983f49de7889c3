-- A session's failed commands that could teach something. It can be made again from the events.
CREATE TABLE mistakes (
    analysis_id INTEGER PRIMARY KEY REFERENCES analyses (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    made BLOB NOT NULL,
    worked TEXT NOT NULL  -- a line for each subject that ran well the last time that the session used it
);

-- A language model's wording of a lesson. It goes with either of the two sessions whose commands it was made from.
CREATE TABLE wordings (
    lesson TEXT NOT NULL,
    first INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    second INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    text TEXT NOT NULL
);
