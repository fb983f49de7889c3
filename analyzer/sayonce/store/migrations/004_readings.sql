-- A language model's readings. A session goes by its name here, which outlasts a move of its log.
CREATE TABLE readings (
    session TEXT NOT NULL,
    turn TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (session, turn)
);

-- The encoder's output for each of a session's turns. It holds until the weights change.
CREATE TABLE encodings (
    session_id INTEGER PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    weights TEXT NOT NULL,
    body BLOB NOT NULL
);
INSERT INTO encodings
SELECT session_id, '196558912551c462cff8d5911f4ced36', encodings FROM turn_results JOIN analyses ON id = analysis_id;

-- A model's rules become statements of the turns that they cite. Two rules could share a sentence, and so a key.
CREATE TEMP TABLE told AS
SELECT s.id, s.status, cited.value AS evidence, CAST(body AS TEXT) AS suggestion,
    json_extract(cited.value, '$.turn') || ':#' || s.id AS key
FROM suggestions s, json_each(CAST(body AS TEXT), '$.evidence') cited
WHERE json_extract(CAST(body AS TEXT), '$.origin') = 'proposed' AND json_extract(cited.value, '$.turn') != '';

INSERT INTO readings
SELECT session, turn, CAST(json_object('session', session, 'turn', turn, 'statements', json_group_array(json(statement))) AS BLOB)
FROM (
    SELECT json_extract(evidence, '$.session') AS session, 't' || substr(key, 1, 8) AS turn, json_object(
        'key', key, 'evidence', json(evidence), 'wording', json_extract(suggestion, '$.text'),
        'standing', json_extract(suggestion, '$.confidence'), 'worded_by', 'llm',
        'opposes', json_extract(suggestion, '$.replaces'), 'scope', json_extract(suggestion, '$.scope'),
        'reasons', json_array('a language model read your words and took them for a lasting rule')
    ) AS statement FROM told
)
GROUP BY session, turn;

INSERT OR IGNORE INTO readings
SELECT name, d.id, CAST(json_object('session', name, 'turn', d.id, 'statements', json('[]')) AS BLOB)
FROM dismissed_turns d JOIN sessions s ON s.id = session_id;

UPDATE suggestions
SET body = json_set(CAST(body AS TEXT), '$.keys', json((SELECT json_group_array(key) FROM told WHERE told.id = suggestions.id)))
WHERE id IN (SELECT id FROM told);

UPDATE suggestions SET body = CAST(json_remove(json_set(
    CAST(body AS TEXT),
    '$.kind', CASE json_extract(CAST(body AS TEXT), '$.origin') WHEN 'decision' THEN 'decided' WHEN 'adherence' THEN 'failing' ELSE 'stated' END,
    '$.worded_by', CASE json_extract(CAST(body AS TEXT), '$.origin') WHEN 'proposed' THEN 'llm' WHEN 'classifier' THEN 'person' ELSE 'sayonce' END
), '$.origin') AS BLOB);

DROP TABLE told;
DROP TABLE dismissed_turns;
DROP TABLE summaries;
DROP TABLE matches;
DROP TABLE answers;
DROP TABLE check_results;
DROP TABLE mentions;
DROP TABLE turn_results;
DROP TABLE analyses;
DROP TABLE rule_vectors;
DROP TABLE rule_checks;
DROP TABLE rule_dates;
DELETE FROM brief_pages;

-- The rest can be made again. A session gets a new analysis, with a new id, whenever it changes.
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id INTEGER NOT NULL UNIQUE REFERENCES sessions (id) ON DELETE CASCADE,
    version TEXT NOT NULL,
    unread INTEGER NOT NULL,
    uncovered INTEGER NOT NULL,
    patterns BLOB NOT NULL,
    chains BLOB NOT NULL,
    decisions BLOB NOT NULL,
    signals BLOB NOT NULL  -- last, since it is the widest and most runs do without it
);
CREATE INDEX analyses_in_brief ON analyses (session_id, version, unread, uncovered);

CREATE TABLE statements (
    analysis_id INTEGER NOT NULL REFERENCES analyses (id) ON DELETE CASCADE,
    standing REAL NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX statements_by_analysis ON statements (analysis_id, standing);

CREATE TABLE check_results (
    analysis_id INTEGER PRIMARY KEY REFERENCES analyses (id) ON DELETE CASCADE,
    checks TEXT NOT NULL,  -- a digest of the checks that were run
    broken BLOB NOT NULL,  -- the violations alone, which every run reads
    whole BLOB NOT NULL
);

CREATE TABLE cache (key TEXT PRIMARY KEY, body BLOB NOT NULL) WITHOUT ROWID;
