"""How busy the processor, the memory and the disks are."""

import platform
import re
import sys
import time
from pathlib import Path
from typing import Any

import psutil

from health_agent.system.native import sysfs
from health_agent.units import KB

_SAMPLE_SECONDS = 0.4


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
    reading: dict[str, Any] = {"total_bytes": memory.total, "available_bytes": memory.available}
    if sys.platform != "linux":
        return reading
    kernel = re.search(r"SUnreclaim:\s*(\d+)", sysfs.text(Path("/proc/meminfo")))
    before = _pages_swapped_in()
    time.sleep(_SAMPLE_SECONDS / 4)
    swap = re.search(r"SwapTotal:\s*(\d+)", sysfs.text(Path("/proc/meminfo")))
    return reading | {
        "page_file_bytes": int(swap[1]) * KB if swap else None,
        "nonpaged_pool_bytes": int(kernel[1]) * KB if kernel else None,
        "pages_in_per_second": (_pages_swapped_in() - before) / (_SAMPLE_SECONDS / 4),
    }


def _pages_swapped_in() -> int:
    pages = re.search(r"pswpin (\d+)", sysfs.text(Path("/proc/vmstat")))
    return int(pages[1]) if pages else 0


def read_disk_activity() -> dict[str, Any]:
    before, start = _disk_totals(), time.monotonic()
    if not before:
        return {"unavailable": "this system does not say how busy its disks are"}
    time.sleep(_SAMPLE_SECONDS)
    after, seconds = _disk_totals(), time.monotonic() - start
    samples = [
        {
            "disk": disk,
            "idle_percent": 100 - (busy_ms - before[disk][0]) / 10 / seconds,
            "bytes_per_second": (moved - before[disk][1]) / seconds,
        }
        for disk, (busy_ms, moved) in after.items()
        if disk in before
    ]
    return {"samples": samples}


def _disk_totals() -> dict[str, tuple[int, int]]:
    """Busy milliseconds and bytes moved, for whole disks: no partitions or loop devices."""
    disks = {device.parent.name for device in sysfs.SYS.glob("block/*/device")}
    counters = psutil.disk_io_counters(perdisk=True) if disks else {}
    return {
        disk: (getattr(io, "busy_time", 0), io.read_bytes + io.write_bytes)
        for disk, io in counters.items()
        if disk in disks
    }
