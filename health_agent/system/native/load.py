"""How busy the processor, the memory and the disks are."""

import platform
import re
import sys
import time
from pathlib import Path
from typing import Any

import psutil

from health_agent.system.counters import read_counters
from health_agent.system.native import sysfs
from health_agent.units import KB

_SAMPLE_SECONDS = 0.4
_PAGING_SECONDS = 0.1


def read_cpu() -> dict[str, Any]:
    before = psutil.cpu_times()._asdict()
    time.sleep(_SAMPLE_SECONDS)
    spent = {
        state: max(now - before[state], 0) for state, now in psutil.cpu_times()._asdict().items()
    }
    # These are already counted within user or system time.
    total = sum(spent.values()) - _sum(spent, "guest", "guest_nice", "interrupt", "dpc") or 1
    model = re.search(r"model name\s*: (.+)", sysfs.text(Path("/proc/cpuinfo")))
    # Only some drivers give the base clock, and against the turbo clock all would look throttled.
    base_mhz = sysfs.number(sysfs.SYS / "devices/system/cpu/cpu0/cpufreq/base_frequency") / 1000
    sample = {
        "busy_percent": 100 * (total - _sum(spent, "idle", "iowait")) / total,
        "clock_percent": 100 * _fastest_core_mhz() / base_mhz if base_mhz else None,
        "interrupt_percent": 100 * _sum(spent, "irq", "interrupt") / total,
        "dpc_percent": 100 * _sum(spent, "softirq", "dpc") / total,
    }
    return {
        "name": model[1] if model else platform.machine(),
        "logical_processors": psutil.cpu_count(),
        "base_mhz": base_mhz,
        "samples": [sample],
    }


def _sum(spent: dict[str, float], *states: str) -> float:
    return sum(spent.get(state, 0) for state in states)


def _fastest_core_mhz() -> float:
    clocks = sysfs.SYS.glob("devices/system/cpu/cpu[0-9]*/cpufreq/scaling_cur_freq")
    return max(map(sysfs.number, clocks), default=0) / 1000


def read_memory() -> dict[str, Any]:
    memory = psutil.virtual_memory()
    reading = {"total_bytes": memory.total, "available_bytes": memory.available}
    return reading | (_linux_memory() if sys.platform == "linux" else _commit(memory.total))


def _linux_memory() -> dict[str, Any]:
    before = _statistic("vmstat", "pswpin")
    time.sleep(_PAGING_SECONDS)
    return {
        "page_file_bytes": _statistic("meminfo", "SwapTotal") * KB,
        "nonpaged_pool_bytes": _statistic("meminfo", "SUnreclaim") * KB,
        "pages_in_per_second": (_statistic("vmstat", "pswpin") - before) / _PAGING_SECONDS,
    }


def _statistic(file: str, name: str) -> int:
    found = re.search(rf"^{name}:?\s+(\d+)", sysfs.text(Path("/proc", file)), re.MULTILINE)
    return int(found[1]) if found else 0


def _commit(ram_bytes: int) -> dict[str, Any]:
    used_percent = read_counters().commit_percent
    if used_percent is None:
        return {}
    try:
        page_file = psutil.swap_memory().total
    except (OSError, RuntimeError):  # It needs the performance counters.
        return {}
    return {
        "page_file_bytes": page_file,
        "commit_limit_bytes": ram_bytes + page_file,
        "commit_free_bytes": round((ram_bytes + page_file) * (1 - used_percent / 100)),
    }


def read_disk_activity() -> dict[str, Any]:
    before, start = _disk_totals(), time.monotonic()
    if not before:
        return {"unavailable": "this system does not say how busy its disks are"}
    time.sleep(_SAMPLE_SECONDS)
    after, seconds = _disk_totals(), time.monotonic() - start
    samples = [
        {
            "disk": disk.removeprefix("PhysicalDrive"),
            "idle_percent": 100 - 100 * (busy_seconds - before[disk][0]) / seconds,
            "bytes_per_second": (moved - before[disk][1]) / seconds,
        }
        for disk, (busy_seconds, moved) in after.items()
        if disk in before
    ]
    return {"samples": samples}


def _disk_totals() -> dict[str, tuple[float, int]]:
    """Busy seconds and bytes moved, for whole disks: Linux also lists their partitions."""
    disks = read_counters().disks
    traffic = psutil.disk_io_counters(perdisk=True) if disks else {}
    return {
        disk: (disks[disk].busy_seconds, io.read_bytes + io.write_bytes)
        for disk, io in traffic.items()
        if disk in disks
        and (sys.platform == "win32" or (sysfs.SYS / "block" / disk / "device").exists())
    }
