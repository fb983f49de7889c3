-- The last days' requests to a reader. They hold no text.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    reader TEXT NOT NULL,
    sent REAL NOT NULL,
    tokens INTEGER NOT NULL,  -- an estimate, unless the host has reported them
    turns TEXT NOT NULL,  -- their ids, as JSON
    deadline REAL NOT NULL,  -- until then no other request takes these turns; 0 once it has ended
    failure TEXT NOT NULL DEFAULT '',
    told INTEGER NOT NULL DEFAULT 0  -- whether the person has heard of the failure
);
