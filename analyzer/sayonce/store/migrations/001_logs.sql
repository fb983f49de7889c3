-- What the logs said. These rows outlive the logs themselves.

CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL DEFAULT '',      -- size and times when last read; empty to have it read again
    format TEXT NOT NULL DEFAULT '',     -- empty for a file that is no log
    skipped INTEGER NOT NULL DEFAULT 0,  -- damaged lines
    passed TEXT NOT NULL DEFAULT '',     -- JSON: working folders of its sessions that were not stored
    cursor TEXT NOT NULL DEFAULT ''      -- JSON: where to go on; may hold redacted text that is still queued
);

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,                   -- the agent's own id
    agent TEXT NOT NULL,
    source TEXT NOT NULL,                 -- the path of its log
    cwd TEXT NOT NULL DEFAULT '',
    home TEXT NOT NULL DEFAULT '',        -- the project of cwd
    project TEXT NOT NULL DEFAULT '',     -- the project that it counts for
    headless INTEGER NOT NULL DEFAULT 0,
    rendering INTEGER NOT NULL DEFAULT 0, -- made from another agent's log
    dirty INTEGER NOT NULL DEFAULT 0,     -- raised by each change, cleared once the session is classified
    turns INTEGER NOT NULL DEFAULT 0,     -- typed turns, without replayed ones
    length INTEGER NOT NULL DEFAULT 0,    -- events, with replayed ones
    replayed TEXT NOT NULL DEFAULT '[]',  -- JSON: seq of each turn or pick that counts elsewhere
    started REAL,
    ended REAL,
    changed REAL NOT NULL DEFAULT 0,      -- when its events last changed here
    UNIQUE (source, name)
);
CREATE INDEX sessions_by_project ON sessions (project);
CREATE INDEX sessions_by_home ON sessions (home);
CREATE INDEX sessions_by_name ON sessions (name);

CREATE TABLE events (
    session_id INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    time REAL,
    native_id TEXT NOT NULL,
    tool TEXT NOT NULL,
    details TEXT NOT NULL,                -- JSON: paths, via, question and options; empty if there are none
    text TEXT NOT NULL,
    PRIMARY KEY (session_id, seq)
);

-- Fingerprints by which a turn is known again in another log.
CREATE TABLE marks (
    session_id INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    mark INTEGER NOT NULL,
    offers INTEGER NOT NULL,              -- another turn may be a copy of this one
    seeks INTEGER NOT NULL,               -- this turn may be a copy of another
    PRIMARY KEY (session_id, seq, mark)
) WITHOUT ROWID;
CREATE INDEX marks_by_mark ON marks (mark, seeks, offers);
