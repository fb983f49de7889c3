-- What keeps forgotten sessions from being read again. Keys and projects are digests: no text or path is kept.
CREATE TABLE forgotten_sessions (
    key TEXT PRIMARY KEY,  -- of the log's path and the session's name
    project TEXT NOT NULL,
    until REAL NOT NULL    -- what is typed later is read as usual
) WITHOUT ROWID;

-- The marks of forgotten turns, by which their copies in other logs are known.
CREATE TABLE forgotten_marks (
    mark INTEGER PRIMARY KEY,
    project TEXT NOT NULL
);

-- Has a row from a deletion until its remains are gone from the files, so that the next run can finish the job.
CREATE TABLE unscrubbed (since REAL NOT NULL);
