-- The journal of writes to memory files. It keeps what changed, never the rest of the file.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY,
    suggestion TEXT NOT NULL,
    project TEXT NOT NULL,
    path TEXT NOT NULL,
    entry TEXT NOT NULL,
    position INTEGER NOT NULL,  -- in characters
    removed TEXT NOT NULL,
    inserted TEXT NOT NULL,
    before_hash TEXT NOT NULL,  -- empty where the write created the file
    after_hash TEXT NOT NULL,
    new_folders INTEGER NOT NULL,
    state TEXT NOT NULL,
    time REAL NOT NULL
);
