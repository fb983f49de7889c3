-- What each rule's check found in each session. Safe to recompute; gone when the session changes.
CREATE TABLE check_results (
    analysis_id INTEGER NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    violations BLOB NOT NULL,
    occasions BLOB NOT NULL,
    PRIMARY KEY (analysis_id, key)
);

-- When git says that a memory file's rules were written, so that a run with nothing new need not ask it.
CREATE TABLE rule_dates (
    file TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    dates BLOB NOT NULL
);

-- The check that each rule's text compiles to, so that a run with nothing new need not load the compiler.
CREATE TABLE rule_checks (
    rule TEXT PRIMARY KEY,
    key TEXT NOT NULL  -- empty for a rule that cannot be checked
) WITHOUT ROWID;
