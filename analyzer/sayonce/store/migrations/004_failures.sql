-- A failed command keeps its exit code, and in `text` the lines of its output that say why.
ALTER TABLE events ADD COLUMN exit_code INTEGER;
