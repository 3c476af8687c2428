"""The monitor's three tables. Each row is a record's JSON, beside its id and its time."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from pydantic import ValidationError

from health_agent.monitor.records import Incident, Period, Record, Sample

R = TypeVar("R", bound=Record)

MIGRATIONS = (
    """
    CREATE TABLE samples (at REAL NOT NULL, body TEXT NOT NULL);
    CREATE TABLE periods (id TEXT NOT NULL UNIQUE, at REAL NOT NULL, body TEXT NOT NULL);
    CREATE TABLE incidents (id TEXT NOT NULL UNIQUE, at REAL NOT NULL, body TEXT NOT NULL);
    CREATE INDEX periods_by_time ON periods (at);
    CREATE INDEX incidents_by_time ON incidents (at);
    """,
)
_TABLES: dict[type[Record], str] = {Sample: "samples", Period: "periods", Incident: "incidents"}
_MOST_INCIDENTS = 1000
_FILL = 0.8


def write(db: sqlite3.Connection, records: Iterable[Sample | Period | Incident]) -> None:
    for record in records:
        body = record.model_dump_json()
        if isinstance(record, Sample):
            db.execute("INSERT INTO samples VALUES (?, ?)", (record.at.timestamp(), body))
            continue
        at = record.last_seen_at if isinstance(record, Incident) else record.load.at
        db.execute(
            f"INSERT INTO {_TABLES[type(record)]} VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET at = excluded.at, body = excluded.body",
            (record.id, at.timestamp(), body),
        )


def read(
    db: sqlite3.Connection,
    kind: type[R],
    since: datetime | None = None,
    until: datetime | None = None,
    limit: int | None = None,
) -> list[R]:
    """The last `limit` records that ended in that time, in the order they were first written."""
    rows = db.execute(
        f"SELECT CAST(body AS BLOB) FROM {_TABLES[kind]} WHERE at BETWEEN ? AND ? "
        "ORDER BY rowid DESC LIMIT ?",
        (
            since.timestamp() if since else float("-inf"),
            until.timestamp() if until else float("inf"),
            min(limit, 2**62) if limit else -1,
        ),
    )
    records = []
    for (body,) in rows:
        with suppress(ValidationError):  # One damaged row must not hide the others.
            records.append(kind.model_validate_json(body))
    return records[::-1]


def count_incidents(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM incidents").fetchone()[0])


def interrupt_ongoing(db: sqlite3.Connection) -> None:
    """Settle what an earlier monitor left open."""
    db.execute(
        "UPDATE incidents SET body = json_set(body, '$.state', 'interrupted') "
        "WHERE json_valid(body) AND json_extract(body, '$.state') = 'ongoing'"
    )


def prune(db: sqlite3.Connection, *, samples: int, before: float, max_bytes: int) -> None:
    """Drop the old. Near the size cap, history gives way before any incident does."""
    _keep_last(db, "samples", samples)
    _keep_last(db, "incidents", _MOST_INCIDENTS)
    for table in ("periods", "incidents"):
        db.execute(f"DELETE FROM {table} WHERE at < ?", (before,))
    for table in ("periods", "samples", "incidents"):
        oldest = f"SELECT rowid FROM {table} ORDER BY rowid LIMIT 10"
        while _used_bytes(db) > _FILL * max_bytes:
            if not db.execute(f"DELETE FROM {table} WHERE rowid IN ({oldest})").rowcount:
                break


def cap(db: sqlite3.Connection, max_bytes: int) -> None:
    """Have SQLite refuse to grow past the cap, and keep its write-ahead log small."""
    db.execute(f"PRAGMA max_page_count = {max_bytes // _pragma(db, 'page_size')}")
    db.execute("PRAGMA wal_autocheckpoint = 256")
    db.execute("PRAGMA journal_size_limit = 2097152")
    db.execute("PRAGMA cache_size = -256")


def _keep_last(db: sqlite3.Connection, table: str, rows: int) -> None:
    db.execute(f"DELETE FROM {table} WHERE rowid <= (SELECT max(rowid) FROM {table}) - ?", (rows,))


def _used_bytes(db: sqlite3.Connection) -> int:
    return (_pragma(db, "page_count") - _pragma(db, "freelist_count")) * _pragma(db, "page_size")


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])
