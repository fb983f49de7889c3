-- Mostly what lets a run over a long history decode and compare little of it. All of it is safe to recompute.

-- What every run needs to know of a session's mentions, decisions and chains. Made when it is first asked for.
CREATE TABLE summaries (
    analysis_id INTEGER PRIMARY KEY REFERENCES analyses (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    body BLOB NOT NULL
);

-- How a project's mentions were last compared, as checksums.
CREATE TABLE matches (
    project TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    body BLOB NOT NULL
);

-- What a project's topics and mentions were last found to mean. These quote any of its sessions, so all go with one.
CREATE TABLE answers (
    project TEXT NOT NULL,
    version TEXT NOT NULL,
    key INTEGER NOT NULL,  -- a checksum of all that it depended on
    body BLOB NOT NULL,
    UNIQUE (project, key)
);

-- Every run asks for these few columns of wide rows.
CREATE INDEX analyses_in_brief ON analyses (session_id, version, uncovered);
CREATE INDEX files_settled ON files (passed, path, stamp);
CREATE INDEX files_damaged ON files (path, skipped) WHERE skipped > 0;
CREATE INDEX check_results_broken ON check_results (analysis_id, key) WHERE length(violations) > 2;

-- Has a row for each version of the redaction that all stored text has been through.
CREATE TABLE redaction (version INTEGER PRIMARY KEY);
