-- Turns that a language model read and found no rule in, as digests.
CREATE TABLE dismissed_turns (
    id TEXT PRIMARY KEY,
    session_id INTEGER NOT NULL REFERENCES sessions (id) ON DELETE CASCADE
) WITHOUT ROWID;

-- The page that each candidate was on when a brief was begun, so that judging one page does not shift the others.
CREATE TABLE brief_pages (
    brief TEXT NOT NULL,  -- a digest of the project and the selection
    candidate TEXT NOT NULL,
    page INTEGER NOT NULL,
    PRIMARY KEY (brief, candidate)
) WITHOUT ROWID;
