"""The record of every attempt to change the machine. It is written before the attempt."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Literal

from pydantic import BaseModel, Field, JsonValue

from health_agent import paths, store
from health_agent.errors import HealthAgentError
from health_agent.text import mask_secrets, printable

Status = Literal["done", "refused", "declined", "failed", "dry-run"]
Origin = Literal["command", "menu", "mcp", "model"]

_LARGEST_ID = 2**63 - 1
_MIGRATIONS = (
    """
    CREATE TABLE attempts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        at TEXT NOT NULL,
        origin TEXT NOT NULL,
        action TEXT NOT NULL,
        arguments TEXT NOT NULL,
        status TEXT NOT NULL DEFAULT 'unfinished',
        message TEXT NOT NULL DEFAULT '',
        details TEXT NOT NULL DEFAULT '[]',
        reversal TEXT,
        undone_by INTEGER REFERENCES attempts (id)
    );
    """,
)


class AuditError(HealthAgentError):
    """The audit log could not be read or written."""


class Reversal(BaseModel):
    """How to put back what a repair changed."""

    action: str
    arguments: dict[str, JsonValue]
    account: str = ""
    """`host\\user`: settings belong to one user of one computer."""


class Entry(BaseModel):
    id: int
    at: datetime
    origin: str
    action: str
    arguments: dict[str, JsonValue]
    status: Status | Literal["unfinished"]
    """An attempt is unfinished while it runs, and stays so if the program was killed."""
    message: str
    details: list[str]
    can_undo: bool
    undone_by: int | None
    reversal: Reversal | None = Field(exclude=True)


def begin(action: str, arguments: Mapping[str, object], origin: Origin) -> int:
    """Record an attempt and return its id. After an `AuditError`, do not act."""
    harmless = {k: _harmless(v) if isinstance(v, str) else v for k, v in arguments.items()}
    now = datetime.now(UTC).isoformat(timespec="seconds")
    with _database() as database:
        ((entry_id,),) = database.execute(
            "INSERT INTO attempts (at, origin, action, arguments) VALUES (?, ?, ?, ?) RETURNING id",
            (now, origin, _harmless(action), json.dumps(harmless)),
        ).fetchall()
    return int(entry_id)


def note_intent(
    entry_id: int, message: str, details: Sequence[str], reversal: Reversal | None
) -> None:
    """What is about to be done and the way back, so that a crash halfway loses neither."""
    way_back = json.dumps(reversal.model_dump()) if reversal else None
    _update(entry_id, message=_harmless(message), details=_lines(details), reversal=way_back)


def finish(entry_id: int, status: Status, message: str = "", details: Sequence[str] = ()) -> None:
    _update(entry_id, status=status, message=_harmless(message), details=_lines(details))


def mark_undone(entry_id: int, by: int) -> None:
    _update(entry_id, undone_by=by)


def recent(limit: int) -> list[Entry]:
    """Newest first."""
    return _select("ORDER BY id DESC LIMIT ?", min(limit, _LARGEST_ID))


def find(entry_id: int) -> Entry | None:
    found = _select("WHERE id = ?", entry_id) if 0 < entry_id <= _LARGEST_ID else []
    return found[0] if found else None


def _harmless(text: str) -> str:
    return mask_secrets(printable(text))


def _lines(details: Sequence[str]) -> str:
    return json.dumps([_harmless(line) for line in details])


def _update(entry_id: int, **columns: str | int | None) -> None:
    assignments = ", ".join(f"{name} = :{name}" for name in columns)
    with _database() as database:
        database.execute(
            f"UPDATE attempts SET {assignments} WHERE id = :id", columns | {"id": entry_id}
        )


def _select(clause: str, value: int) -> list[Entry]:
    if not paths.audit_database().exists():
        return []
    with _database() as database:
        rows = database.execute(f"SELECT * FROM attempts {clause}", (value,)).fetchall()
    return [_entry(dict(row)) for row in rows]


def _entry(row: dict[str, str | None]) -> Entry:
    decoded = {key: json.loads(row[key] or "null") for key in ("arguments", "details", "reversal")}
    can_undo = bool(row["reversal"]) and row["undone_by"] is None
    return Entry.model_validate(row | decoded | {"can_undo": can_undo})


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    try:
        with store.connect(paths.audit_database(), _MIGRATIONS) as database:
            database.execute("PRAGMA synchronous = FULL")  # The record must outlive a power cut.
            yield database
    except store.StoreError as error:
        raise AuditError(f"The audit log cannot be used: {error}") from error
