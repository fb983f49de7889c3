-- Signs that a log's format has changed.
ALTER TABLE files ADD COLUMN not_understood INTEGER NOT NULL DEFAULT 0;  -- user records of an unknown shape
ALTER TABLE files ADD COLUMN mute INTEGER NOT NULL DEFAULT 0;            -- seems to hold talk, but gave no event
CREATE INDEX files_doubtful ON files (path) WHERE not_understood OR mute;
