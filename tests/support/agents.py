"""Pieces for testing the framework: a recording console, a small agent and an MCP server."""

import sys
import time
from pathlib import Path

import psutil

from health_agent import Agent, OutputHandler, ToolError, events, tool

MCP_SERVER = Path(__file__).with_name("mcp_server.py")
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


class Recorder(OutputHandler):
    def __init__(self, consent=False):
        self.events = []
        self.asked = []
        self.consent = consent

    def handle(self, event):
        self.events.append(event)

    def confirm(self, call):
        self.asked.append(call)
        return self.consent

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def texts(self, kind):
        return [event.text for event in self.of(kind)]

    @property
    def states(self):
        return [event.state for event in self.of(events.StateChanged)]


class Helper(Agent):
    """Objects to any sentence with "healthy" in it, and keeps a list of what really ran."""

    def __init__(self, config, *, console, first=()):
        self.ran = []
        self.first = first
        super().__init__(config, console=console)

    def initial_plan(self, query):
        return self.first

    def check_answer(self, sentence):
        return "The disk is full." if "healthy" in sentence else None

    @tool
    def disk(self) -> str:
        """Free space."""
        self.ran.append("disk")
        return 'C:\\ has "9.4 GB" free'

    @tool
    def top(self) -> dict:
        self.ran.append("top")
        return {"pid": 42, "names": ["node.exe"]}

    @tool
    def inspect(self, pid: int) -> str:
        self.ran.append(f"inspect {pid}")
        return f"process {pid}"

    @tool
    def dump(self, lines: int) -> str:
        return "\n".join(f"event {number}: the service stopped" for number in range(lines))

    @tool
    def broken(self, attempt: int = 0) -> str:
        self.ran.append("broken")
        raise ToolError("The sensor is off.")

    @tool(policy="confirm")
    def stop(self, pid: int) -> None:
        self.ran.append(f"stop {pid}")

    @tool(changes=True)
    def flush(self, fail: bool = False) -> None:
        self.ran.append("flush")
        if fail:
            raise ToolError("It timed out.")


class UnrulyServer:
    """The configuration of `mcp_server.py`, and the processes that it has started."""

    def __init__(self, folder):
        self._pid_file = folder / "pids"
        self._pid_file.touch()

    def config(self, *modes):
        return {"command": sys.executable, "args": [str(MCP_SERVER), str(self._pid_file), *modes]}

    @property
    def pids(self):
        return [int(pid) for pid in self._pid_file.read_text().split()]

    @property
    def running(self):
        return [pid for pid in self.pids if _alive(pid)]


def _alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
