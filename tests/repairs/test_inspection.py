import pytest

from health_agent.errors import HealthAgentError, UsageError
from health_agent.repairs.inspection import (
    command_line,
    describe_port,
    inspect_port,
    inspect_process,
    risk_markers,
)
from health_agent.repairs.protection import Protection
from health_agent.settings import Settings
from health_agent.system.port_owners import Binding, parse_ranges
from health_agent.system.process_details import Process, proven_descendants
from tests.support.standins import PYTHON

WINDOWS = Protection(r"C:\Windows")
GERMAN_NETSH = """\r
Portausschlussbereiche f?r das Protokoll "tcp"\r
\r
Startport    Endport\r
----------    --------\r
      5141        5240      \r
     50000       50059     *\r
\r
* - Verwaltete Portausschl?sse.\r
"""


def process(name, **facts):
    return Process(**{"pid": 900, "create_time": 100, "name": name} | facts)


def test_a_real_process_with_its_relatives(start):
    parent = start("--child", PYTHON, "--listen", "127.0.0.1", "--api-key=hunter2", "\x1b[31m")
    child = parent.child()
    report = inspect_process(parent.pid, Settings())
    assert (report.create_time, report.protected) == (parent.create_time, False)
    assert child.pid in [found.pid for found in report.children]
    assert report.ports == (parent.port,)
    assert "--api-key=***" in report.command_line
    assert "\x1b" not in report.command_line
    assert inspect_process(child.pid, Settings()).parents[0].pid == parent.pid


@pytest.mark.parametrize("pid", [-1, 2**31 - 4, 10**30])
def test_a_pid_that_nothing_has(pid):
    with pytest.raises(HealthAgentError, match="No process has PID"):
        inspect_process(pid, Settings())


def test_a_number_that_is_no_port():
    with pytest.raises(UsageError):
        inspect_port(0, Settings())


@pytest.mark.parametrize(
    "arguments",
    [
        ("--password", "hunter2"),
        ("--password", "correct hunter2"),
        ("--password=correct hunter2",),
        ("--password", "it's hunter2"),
        ("--token=a$hunter2&hunter2",),
        ("-c", "login --token hunter2"),
        ("https://me:hunter2@example.test",),
    ],
)
def test_secrets_are_masked_however_they_are_quoted(arguments):
    line = command_line(process("app", arguments=("app", *arguments, "--after")))
    assert "hunter2" not in line
    assert line.endswith("--after")


def test_a_reused_parent_pid_makes_no_family():
    root = process("root", pid=1000, create_time=10)
    child = process("child", pid=1001, parent_pid=1000, create_time=50)
    grandchild = process("grandchild", pid=1002, parent_pid=1001, create_time=60)
    stranger = process("stranger", pid=1003, parent_pid=1001, create_time=20)
    assert proven_descendants(root, [stranger, grandchild, child]) == [child, grandchild]


@pytest.mark.parametrize(
    ("suspect", "parents", "expected"),
    [
        (process("app.exe", path=r"C:\Program Files\Templates\app.exe"), [], []),
        (process("svchost.exe", path=r"C:\Temp\svchost.exe"), [], ["impostor", "temporary-folder"]),
        (process("invoice.pdf.exe"), [], ["double-extension"]),
        (process("powershell.exe", arguments=("-enc", "QQA=")), [], ["encoded-command"]),
        (process("powershell.exe", arguments=("-ExecutionPolicy", "Bypass")), [], []),
        (process("cmd.exe"), [process("WINWORD.EXE")], ["started-by-document"]),
        (process("node.exe", parent_pid=7), [], ["parent-gone"]),
        (process("explorer.exe", parent_pid=7), [], []),
    ],
)
def test_risk_markers(suspect, parents, expected):
    assert [marker.id for marker in risk_markers(suspect, parents, WINDOWS)] == expected


def test_a_reserved_range_is_explained_in_any_language():
    ranges = parse_ranges(GERMAN_NETSH, "tcp")
    report = describe_port(5173, [], [], ranges, WINDOWS)
    assert (report.in_use, report.reserved_range) == (False, (5141, 5240))
    assert "reserved" in report.summary
    assert describe_port(50001, [], [], ranges, WINDOWS).summary == "Port 50001 is free."


@pytest.mark.parametrize(
    ("pid", "owners", "words"),
    [
        (None, [], "does not say"),
        (77, [], "has ended"),
        (4, [process("System", pid=4, is_critical=True)], "netsh http"),
    ],
)
def test_a_port_without_an_owner_to_end_is_never_called_free(pid, owners, words):
    report = describe_port(80, [Binding("tcp", "::", 80, pid)], owners, [], WINDOWS)
    assert report.in_use
    assert words in report.summary
