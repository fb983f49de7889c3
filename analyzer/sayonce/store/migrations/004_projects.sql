-- What each project's folder was like when it was last looked at, by which it is known again under another path.
CREATE TABLE projects (
    path TEXT PRIMARY KEY,
    seen REAL NOT NULL,        -- when this row last changed
    inode TEXT NOT NULL,       -- the folder's
    born REAL NOT NULL,        -- the folder's birth time; 0 where the system does not tell
    git_born REAL,             -- the same for .git; NULL for a folder that is no repository
    made INTEGER NOT NULL,     -- the modification time of .git/description, in nanoseconds
    step TEXT NOT NULL,        -- a digest of the last line of HEAD's reflog
    remote TEXT NOT NULL       -- a digest of the address of origin
);

-- The folders that each project has had, as its root or as worktrees. Several projects can have had one in turn.
CREATE TABLE tenancies (
    id INTEGER PRIMARY KEY,
    folder TEXT NOT NULL,
    project TEXT NOT NULL,
    since REAL NOT NULL,
    is_root INTEGER NOT NULL
);
CREATE INDEX tenancies_by_folder ON tenancies (folder);
CREATE INDEX tenancies_by_project ON tenancies (project);

-- What a log says of the checkout that it ran in. Noted once that folder is gone, and safe to recompute.
CREATE TABLE checkouts (
    source TEXT PRIMARY KEY REFERENCES files (path) ON DELETE CASCADE,
    branch TEXT NOT NULL,
    head TEXT NOT NULL,
    remote TEXT NOT NULL       -- a digest
) WITHOUT ROWID;
