"""The machine's running totals and levels. Two readings and the time between them give its load."""

import ctypes
import sys
import time
from collections.abc import Mapping
from ctypes import c_int64, c_uint32, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil


class DiskTotals(NamedTuple):
    busy_seconds: float
    operations: int
    waiting: int


@dataclass(frozen=True, kw_only=True)
class Counters:
    wall_clock: float
    steady_clock: float
    """Never set back or forward. Whether it runs during sleep depends on the system."""
    cpu_busy_seconds: float
    cpu_idle_seconds: float
    cpu_count: int
    memory_total_bytes: int
    memory_available_bytes: int
    commit_percent: float | None
    """None where the system does not enforce a commit limit."""
    disks: Mapping[str, DiskTotals]


_CPU_COUNT = psutil.cpu_count() or 1
_BUSY = ("user", "system", "nice", "irq", "softirq", "steal")
_IDLE = ("idle", "iowait")


def read_counters() -> Counters:
    cpu, memory = psutil.cpu_times(), psutil.virtual_memory()
    return Counters(
        wall_clock=time.time(),
        steady_clock=time.monotonic(),
        cpu_busy_seconds=sum(getattr(cpu, state, 0) for state in _BUSY),
        cpu_idle_seconds=sum(getattr(cpu, state, 0) for state in _IDLE),
        cpu_count=_CPU_COUNT,
        memory_total_bytes=memory.total,
        memory_available_bytes=memory.available,
        commit_percent=_commit_percent(),
        disks=_disks(),
    )


if sys.platform == "win32":
    _IOCTL_DISK_PERFORMANCE = 0x70020
    _SHARE_READ_AND_WRITE = _OPEN_EXISTING = 3
    _INVALID_HANDLE = c_void_p(-1).value
    _MOST_DISKS = 16

    _kernel32 = ctypes.WinDLL("kernel32")
    _kernel32.CreateFileW.restype = c_void_p

    class _MemoryStatus(ctypes.Structure):
        """MEMORYSTATUSEX, whose "page file" figures are the commit limit and what is left of it."""

        _fields_ = (
            ("size", c_uint32),
            ("_load", c_uint32),
            ("_physical", c_int64 * 2),
            ("commit_limit", c_int64),
            ("commit_left", c_int64),
            ("_virtual", c_int64 * 3),
        )

    class _DiskPerformance(ctypes.Structure):
        """DISK_PERFORMANCE. psutil reads it too, but leaves out the idle time."""

        _fields_ = (
            ("_bytes_and_times", c_int64 * 4),
            ("idle_time", c_int64),
            ("reads", c_uint32),
            ("writes", c_uint32),
            ("waiting", c_uint32),
            ("_splits", c_uint32),
            ("query_time", c_int64),
            ("_device", c_uint32 * 5),
        )

    def _commit_percent() -> float | None:
        status = _MemoryStatus(size=ctypes.sizeof(_MemoryStatus))
        if not _kernel32.GlobalMemoryStatusEx(ctypes.byref(status)) or not status.commit_limit:
            return None
        return float(100 * (1 - status.commit_left / status.commit_limit))

    def _disks() -> dict[str, DiskTotals]:
        names = (f"PhysicalDrive{number}" for number in range(_MOST_DISKS))
        return {name: totals for name in names if (totals := _disk(name))}

    def _disk(name: str) -> DiskTotals | None:
        # Asking for no access needs no elevation.
        handle = _kernel32.CreateFileW(
            rf"\\.\{name}", 0, _SHARE_READ_AND_WRITE, None, _OPEN_EXISTING, 0, None
        )
        if handle == _INVALID_HANDLE:
            return None
        disk = _DiskPerformance()
        answer = ctypes.byref(disk), ctypes.sizeof(disk), ctypes.byref(c_uint32())
        answered = _kernel32.DeviceIoControl(
            c_void_p(handle), _IOCTL_DISK_PERFORMANCE, None, 0, *answer, None
        )
        _kernel32.CloseHandle(c_void_p(handle))
        if not answered or not disk.idle_time:
            return None
        busy_seconds = (disk.query_time - disk.idle_time) / 10_000_000
        return DiskTotals(busy_seconds, disk.reads + disk.writes, disk.waiting)

else:

    def _commit_percent() -> float | None:
        return None

    def _disks() -> dict[str, DiskTotals]:
        """From Linux's own table, at a fraction of psutil's cost. Other systems report none."""
        try:
            rows = map(str.split, Path("/proc/diskstats").read_text().splitlines())
        except OSError:
            return {}
        return {
            row[2]: DiskTotals(int(row[12]) / 1000, int(row[3]) + int(row[7]), int(row[11]))
            for row in rows
            if len(row) > 12 and not row[2].startswith(("loop", "ram", "zram"))
        }
