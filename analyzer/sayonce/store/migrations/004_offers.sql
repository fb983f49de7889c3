-- What the plugin offered within a session, as the person saw it: the suggestion may change before they answer.
CREATE TABLE offers (
    suggestion TEXT PRIMARY KEY REFERENCES suggestions (id) ON DELETE CASCADE,
    session TEXT NOT NULL,
    number INTEGER NOT NULL,
    text TEXT NOT NULL,
    scope TEXT NOT NULL,
    replaces TEXT NOT NULL
) WITHOUT ROWID;
