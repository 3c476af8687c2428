"""Every process, with what it used over one second."""

import os
import sys
import time
from datetime import UTC, datetime
from typing import Any

import psutil

_SAMPLE_SECONDS = 1.0
_COUNTERS = ["create_time", "cpu_times", *(["io_counters"] if sys.platform != "darwin" else [])]
_LONGEST_COMMAND = 400


def read_processes() -> dict[str, Any]:
    start = time.monotonic()
    before = _totals()
    time.sleep(_SAMPLE_SECONDS)
    seconds = time.monotonic() - start
    after = _totals()
    rows = []
    for process in psutil.process_iter(
        ["create_time", "ppid", "name", "exe", "cmdline", "memory_info"]
    ):
        key = process.pid, process.info["create_time"]
        if key not in after:
            continue
        (cpu, io), (earlier_cpu, earlier_io) = after[key], before.get(key, (0, 0))
        usage = {
            "lifetime_cpu_seconds": cpu,
            "sample_cpu_seconds": cpu - earlier_cpu,
            "sample_io_bytes": io - earlier_io,
        }
        rows.append({"pid": process.pid} | _describe(process.info) | usage)
    return {
        "own_pid": os.getpid(),
        "logical_processors": psutil.cpu_count(),
        "sample_seconds": seconds,
        "processes": rows,
    }


def _totals() -> dict[tuple[int, float | None], tuple[float, int]]:
    """CPU seconds and bytes of I/O so far, by process id and start time."""
    totals = {}
    for process in psutil.process_iter(_COUNTERS):
        cpu, io = process.info["cpu_times"], process.info.get("io_counters")
        totals[process.pid, process.info["create_time"]] = (
            cpu.user + cpu.system if cpu else 0,
            io.read_bytes + io.write_bytes if io else 0,
        )
    return totals


def _describe(info: dict[str, Any]) -> dict[str, Any]:
    started, memory = info["create_time"], info["memory_info"]
    row = {
        "parent_pid": info["ppid"],
        "name": info["name"],
        "path": info["exe"],
        "command_line": " ".join(info["cmdline"] or [])[:_LONGEST_COMMAND],
        "started_at": datetime.fromtimestamp(started, UTC).isoformat() if started else None,
    }
    if sys.platform != "win32" and info["ppid"] == 1:
        row["parent_pid"] = None  # Process 1 adopts whatever loses its parent.
    if memory:
        own = memory.vms if sys.platform == "win32" else memory.rss - getattr(memory, "shared", 0)
        row |= {"working_set_bytes": memory.rss, "private_bytes": own}
    return row
