"""The logon task, against a stand-in for schtasks.exe."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from health_agent import paths
from health_agent.errors import HealthAgentError
from health_agent.monitor import daemon, installation
from health_agent.monitor.status import monitor_checks
from health_agent.system import scheduler


class Schtasks:
    def __init__(self):
        self.task, self.started, self.denied = None, False, False

    def __call__(self, verb, *arguments):
        if self.denied and verb != "/query":
            return subprocess.CompletedProcess([], 1, "", "FEHLER: Zugriff verweigert\r\n")
        if verb == "/create":
            self.task = ElementTree.parse(arguments[1])
        existed = self.task is not None
        self.started |= verb == "/run"
        self.task = None if verb == "/delete" else self.task
        return subprocess.CompletedProcess([], int(not existed), "listed" * existed, "")


@pytest.fixture
def schtasks(monkeypatch, tmp_path):
    fake, folder = Schtasks(), tmp_path / "R&D tools"
    folder.mkdir()
    (folder / "pythonw.exe").touch()
    monkeypatch.setattr(sys, "executable", str(folder / "python.exe"))
    monkeypatch.setattr(scheduler, "AVAILABLE", True)
    monkeypatch.setattr(scheduler, "_schtasks", fake)
    monkeypatch.setattr(daemon, "running_pid", lambda: 77 if fake.started else None)
    return fake


def task_check():
    return next(check for check in monitor_checks() if check.name == "Logon task")


def test_the_task_is_unelevated_windowless_unlimited_and_runs_on_battery(schtasks, home):
    assert "PID 77" in installation.install()
    said = {node.tag.partition("}")[2]: node.text for node in schtasks.task.iter()}
    assert "LogonTrigger" in said
    assert said["RunLevel"] == "LeastPrivilege"
    assert said["ExecutionTimeLimit"] == "PT0S"
    assert said["DisallowStartIfOnBatteries"] == said["StopIfGoingOnBatteries"] == "false"
    assert said["Command"] == f'"{Path(sys.executable).with_name("pythonw.exe")}"'
    assert str(home) in said["Arguments"]


def test_doctor_follows_the_task_through_its_life(schtasks):
    assert task_check().detail == "not installed"
    installation.install()
    assert task_check().ok
    Path(sys.executable).with_name("pythonw.exe").unlink()
    assert "which is gone" in task_check().detail
    assert installation.uninstall(stop=False, purge_data=False)[0] == "Removed the logon task."
    assert not paths.monitor_task_definition().exists()
    assert "No logon task" in installation.uninstall(stop=False, purge_data=False)[0]


def test_a_refusal_is_passed_on(schtasks):
    installation.install()
    schtasks.denied = True
    with pytest.raises(HealthAgentError, match="Zugriff verweigert"):
        installation.uninstall(stop=False, purge_data=False)


def test_elsewhere_it_says_to_run_monitor(monkeypatch):
    monkeypatch.setattr(scheduler, "AVAILABLE", False)
    with pytest.raises(HealthAgentError, match="health-agent monitor"):
        installation.install()
