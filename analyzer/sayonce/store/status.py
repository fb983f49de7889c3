"""What `doctor` asks of the store."""

import sqlite3


def damage(db: sqlite3.Connection) -> str:
    """SQLite's first complaint about the file; empty if it has none."""
    verdict = str(db.execute("PRAGMA quick_check(1)").fetchone()[0])
    return "" if verdict == "ok" else verdict
