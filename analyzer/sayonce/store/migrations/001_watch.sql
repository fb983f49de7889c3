-- The suggestions that the last background analysis of their project would have shown.
CREATE TABLE noticed (
    suggestion TEXT PRIMARY KEY REFERENCES suggestions (id) ON DELETE CASCADE
) WITHOUT ROWID;

-- The plugin's start hook reads this view, as it cannot wait for the package to load.
CREATE VIEW notices AS
SELECT project, count(*) AS waiting FROM noticed JOIN suggestions ON id = suggestion
WHERE status = 'pending' GROUP BY project;

-- What `watch` has printed, as digests, so that a restart neither repeats nor misses anything.
CREATE TABLE announced (
    subject TEXT PRIMARY KEY,
    content TEXT NOT NULL
) WITHOUT ROWID;

-- Suggestions whose write was taken back. They are pending again, but only the person may accept them.
CREATE TABLE undone (
    suggestion TEXT PRIMARY KEY REFERENCES suggestions (id) ON DELETE CASCADE
) WITHOUT ROWID;

CREATE TRIGGER remember_undone AFTER UPDATE OF status ON suggestions
WHEN old.status = 'accepted' AND new.status = 'pending'
BEGIN
    INSERT OR IGNORE INTO undone VALUES (new.id);
END;
