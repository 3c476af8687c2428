import sqlite3
from contextlib import closing
from pathlib import Path

from health_agent import paths
from health_agent.repairs import audit
from health_agent.repairs.registry import REVERSALS


def test_reading_an_absent_log_creates_nothing(home):
    assert audit.recent(5) == []
    assert audit.find(1) is None
    assert list(home.iterdir()) == []


def test_an_attempt_is_unfinished_until_it_is_finished():
    first = audit.begin("shell", {"command": "Get-Date"}, "model")
    second = audit.begin("flush-dns", {}, "menu")
    audit.finish(first, "done", "It ran.")
    assert [(e.id, e.status) for e in audit.recent(5)] == [(second, "unfinished"), (first, "done")]
    assert [entry.id for entry in audit.recent(1)] == [second]


def test_secrets_and_escape_codes_never_reach_the_disk(home):
    entry = audit.begin("shell", {"command": "curl --token hunter2 \x1b[2J\ud800"}, "model")
    audit.finish(entry, "failed", "password=hunter2", ["api_key: hunter2"])
    assert audit.find(entry).arguments == {"command": "curl --token *** "}
    assert not any(b"hunter2" in file.read_bytes() for file in home.iterdir())


def test_numbers_too_large_for_sqlite_are_harmless():
    audit.begin("flush-dns", {}, "menu")
    assert audit.find(10**30) is None
    assert len(audit.recent(10**30)) == 1


def test_a_version_1_log_still_opens_and_its_reversals_still_run():
    with closing(sqlite3.connect(paths.audit_database())) as database:
        database.executescript(Path(__file__).with_name("audit-v1.sql").read_text("utf-8"))
    entries = audit.recent(10)
    assert [entry.id for entry in entries if entry.can_undo] == [5, 4, 3]
    for reversal in filter(None, (entry.reversal for entry in entries)):
        REVERSALS[reversal.action].arguments.model_validate(reversal.arguments)
    assert audit.begin("flush-dns", {}, "command") == 7
