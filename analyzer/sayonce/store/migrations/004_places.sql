-- Where a call was made, and the lines that an edit took away: checks need them to judge it.
ALTER TABLE events ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN branch TEXT NOT NULL DEFAULT '';
ALTER TABLE events ADD COLUMN replaced TEXT NOT NULL DEFAULT '';
