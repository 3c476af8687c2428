import subprocess
import sys

import pytest

from health_agent.system.viewer import open_report

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has Notepad")


@pytest.mark.skipif(sys.platform == "win32", reason="it would open Notepad")
def test_elsewhere_nothing_is_opened(tmp_path):
    assert not open_report(tmp_path / "report.txt")


@on_windows
def test_notepad_starts_detached_even_from_a_job_that_lets_nobody_leave(tmp_path, monkeypatch):
    started = []

    def start(command, creationflags, **streams):
        if creationflags & subprocess.CREATE_BREAKAWAY_FROM_JOB:
            raise PermissionError
        started.append((command, creationflags))

    monkeypatch.setattr(subprocess, "Popen", start)
    assert open_report(tmp_path / "report.txt")
    (((notepad, report), flags),) = started
    assert (notepad.name, notepad.is_absolute()) == ("notepad.exe", True)
    assert report == tmp_path / "report.txt"
    assert flags & subprocess.DETACHED_PROCESS


@on_windows
def test_a_pc_without_notepad_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setenv("SYSTEMROOT", str(tmp_path))
    assert not open_report(tmp_path / "report.txt")
