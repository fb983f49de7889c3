-- The version of the agent that last wrote to the session's log; empty where it is not known.
ALTER TABLE sessions ADD COLUMN client TEXT NOT NULL DEFAULT '';
