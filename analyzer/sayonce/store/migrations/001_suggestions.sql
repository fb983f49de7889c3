-- What was offered and what the person decided. Never recomputed away.
CREATE TABLE suggestions (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'pending',
    body BLOB NOT NULL,
    accepted_text TEXT NOT NULL DEFAULT '',
    decided_at REAL
);
CREATE INDEX suggestions_by_project ON suggestions (project);
