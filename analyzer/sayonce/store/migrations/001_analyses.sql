-- Derived from the events, and safe to recompute. A session gets a new row, with a new id, whenever it changes.
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id INTEGER NOT NULL UNIQUE REFERENCES sessions (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    uncovered INTEGER NOT NULL,
    patterns BLOB NOT NULL,
    chains BLOB NOT NULL,
    decisions BLOB NOT NULL
);

-- Apart from `analyses`, so that a project's summary is read without them.
CREATE TABLE turn_results (
    analysis_id INTEGER PRIMARY KEY REFERENCES analyses (id) ON DELETE CASCADE,
    signals BLOB NOT NULL,
    encodings BLOB NOT NULL
);

CREATE TABLE mentions (
    analysis_id INTEGER NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    standing REAL NOT NULL,
    body BLOB NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX mentions_by_analysis ON mentions (analysis_id);

-- The encoder's vectors for written rules, so that a run with nothing new need not load it.
CREATE TABLE rule_vectors (
    key TEXT PRIMARY KEY,
    vector BLOB NOT NULL
) WITHOUT ROWID;
