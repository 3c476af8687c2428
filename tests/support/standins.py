"""Real processes for repairs to end.

The gate protects its own children, so a stand-in is started through a launcher that then exits.
Each one leaves by itself once its folder's `stop` file appears.
"""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from health_agent.findings import RepairOffer
from health_agent.system.port_owners import bindings
from health_agent.system.process_details import find_all

PROGRAM = Path(__file__).with_name("standin_program.py")
PYTHON = getattr(sys, "_base_executable", sys.executable)  # A venv's python.exe is a launcher.
UNDER_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
_LAUNCH = "import subprocess, sys; subprocess.Popen(sys.argv[1:])"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def python_called(folder, name):
    """A copy of the interpreter, for a stand-in that needs a name of its own."""
    folder.mkdir(exist_ok=True)
    program = folder / (f"{name}.exe" if sys.platform == "win32" else name)
    shutil.copy(PYTHON, program)
    return program


@dataclass
class StandIn:
    process: psutil.Process
    note: Path
    port: int | None

    @property
    def pid(self):
        return self.process.pid

    @property
    def create_time(self):
        return self.process.create_time()

    @property
    def alive(self):
        with suppress(psutil.NoSuchProcess):
            return self.process.is_running() and self.process.status() != psutil.STATUS_ZOMBIE
        return False

    @property
    def was_asked_to_close(self):
        return self.note.with_suffix(".asked").exists()

    def stop(self):
        self.process.kill()
        wait_for(lambda: not self.alive)

    def child(self, generation=1):
        return _ready(self.note.with_suffix(f".child{generation}"))

    def offer(self, **changes):
        arguments = {"pid": self.pid, "create_time": self.create_time}
        return RepairOffer("terminate", "End it", arguments | changes)


@contextmanager
def standins(folder):
    """Yields `start(*flags, program=PYTHON)`. standin_program.py lists the flags."""
    notes = []

    def start(*flags, program=PYTHON):
        notes.append(folder / f"standin{len(notes)}.json")
        command = [program, "-S", PROGRAM, notes[-1], *flags]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(
            [PYTHON, "-I", "-S", "-c", _LAUNCH, *command], env=_environment(), check=True, **quiet
        )
        return _ready(notes[-1])

    try:
        yield start
    finally:
        (folder / "stop").touch()


def _environment():
    """Lets a copy of the interpreter find its libraries."""
    home = Path(sys.base_prefix)
    search = {"PATH": home, "LD_LIBRARY_PATH": home / "lib"}
    found = {k: os.pathsep.join(filter(None, [str(v), os.getenv(k)])) for k, v in search.items()}
    return os.environ | found | {"PYTHONHOME": str(home)}


def _ready(note):
    facts = json.loads(wait_for(lambda: note.exists() and note.read_text()))
    if facts["port"]:
        # Another program may hold this number on another address or protocol. Never end that.
        owners = find_all(b.pid for b in bindings(facts["port"]) if b.pid)
        assert all(PROGRAM.name in " ".join(owner.arguments) for owner in owners)
    return StandIn(psutil.Process(facts["pid"]), note, facts["port"])
