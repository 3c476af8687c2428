import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from health_agent import store

FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('a;b');"
SECOND = "UPDATE notes SET text = text || '!'"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder #1" / "notes.db"


def notes(path, *migrations):
    with store.connect(path, migrations) as db:
        return [row["text"] for row in db.execute("SELECT text FROM notes")]


def add(path, texts):
    with store.connect(path, [FIRST]) as db:
        db.executemany("INSERT INTO notes VALUES (?)", ((text,) for text in texts))


def test_migrations_run_in_order_and_once_however_many_race(path):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: notes(path, FIRST, SECOND), range(4))) == [["a;b!"]] * 4
    with store.connect(path, [FIRST, SECOND]) as db:
        assert db.execute("PRAGMA journal_mode").fetchone()[0] == "wal"


def test_a_failed_migration_changes_nothing(path):
    notes(path, FIRST)
    with pytest.raises(store.StoreError):
        notes(path, FIRST, f"{SECOND}; nonsense")
    assert notes(path, FIRST) == ["a;b"]


def test_a_newer_file_is_refused_and_untouched(path):
    notes(path, FIRST, SECOND)
    before = path.read_bytes()
    with pytest.raises(store.StoreError, match="newer health-agent"):
        notes(path, FIRST)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_set_aside(path):
    path.parent.mkdir()
    path.write_bytes(b"junk" * 2000)
    assert notes(path, FIRST) == ["a;b"]
    assert [file.read_bytes() for file in store.set_aside_files(path)] == [b"junk" * 2000]


def test_rows_on_both_sides_of_the_damage_are_carried_over(path):
    add(path, (f"{number:0100}" for number in range(1000)))
    with path.open("r+b") as file:
        file.seek(4096 * 12)
        file.write(b"\xff" * 4096)
    with pytest.raises(store.StoreError, match="set aside"):
        notes(path, FIRST)
    saved = notes(path, FIRST)
    assert 950 < len(saved) < 1000
    assert saved[-1] == f"{999:0100}"


def test_a_file_that_was_cut_short_keeps_its_beginning(path):
    add(path, (f"{number:0100}" for number in range(1000)))
    path.write_bytes(path.read_bytes()[: 4096 * 12])
    assert len(notes(path, FIRST)) > 300


def test_a_lock_stops_writers_but_not_readers(path, monkeypatch):
    monkeypatch.setattr(store, "BUSY_SECONDS", 0.05)
    notes(path, FIRST)
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert notes(path, FIRST) == ["a;b"]
        with pytest.raises(store.StoreError, match="locked"):
            add(path, ["c"])


@pytest.mark.parametrize(
    ("pragma", "words"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")]
)
def test_a_refused_write_is_explained_and_loses_nothing(path, pragma, words):
    def write():
        with store.connect(path, [FIRST]) as db:
            db.execute(f"PRAGMA {pragma}")
            db.execute("UPDATE notes SET text = zeroblob(100000)")

    with pytest.raises(store.StoreError, match=words):
        write()
    assert notes(path, FIRST) == ["a;b"]
