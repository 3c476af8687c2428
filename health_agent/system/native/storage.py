"""Drives and physical disks."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from health_agent.system.native import sysfs

_SECTOR = 512
# Virtual disks claim to spin, whatever is behind them.
_VIRTUAL = re.compile(r"^x?vd|virtual|qemu|vmware|vbox|google|amazon|msft", re.IGNORECASE)


def system_root() -> str:
    return os.environ.get("SYSTEMDRIVE", "C:") + "\\" if sys.platform == "win32" else "/"


def local_roots() -> list[str]:
    """The root of each local, writable drive, the system's first."""
    roots = {Path(system_root()).stat().st_dev: system_root()}
    for partition in psutil.disk_partitions():
        root = Path(partition.mountpoint)
        if {"ro", "cdrom", "removable", "remote"}.isdisjoint(partition.opts.split(",")):
            with suppress(OSError):
                if root.is_dir():
                    roots.setdefault(root.stat().st_dev, partition.mountpoint)
    return list(roots.values())


def read_drives() -> dict[str, Any]:
    drives = []
    for root in local_roots():
        with suppress(OSError):  # An empty or locked drive has no size.
            usage = psutil.disk_usage(root)
            drives.append(
                {
                    "name": root.rstrip("\\"),
                    "size_bytes": usage.total,
                    "free_bytes": usage.free,
                    "is_system": root == system_root(),
                }
            )
    return {"drives": drives}


def read_disks() -> dict[str, Any]:
    disks = [_disk(device.parent) for device in sorted(sysfs.SYS.glob("block/*/device"))]
    disks = [disk for disk in disks if disk["size_bytes"]]
    return {"disks": disks} if disks else {"unavailable": "this system does not list its disks"}


def _disk(block: Path) -> dict[str, Any]:
    model = sysfs.text(block / "device/model")
    virtual = _VIRTUAL.search(f"{block.name} {sysfs.text(block / 'device/vendor')} {model}")
    media = "HDD" if sysfs.number(block / "queue/rotational") else "SSD"
    root = Path("/").stat().st_dev
    numbers = {sysfs.text(file) for file in (block / "dev", *block.glob("*/dev"))}
    return {
        "number": block.name,
        "name": model or block.name,
        "size_bytes": sysfs.number(block / "size") * _SECTOR,
        "media": None if virtual else media,
        "bus": "USB" if "/usb" in block.resolve().as_posix() else None,
        "is_system": sys.platform != "win32" and f"{os.major(root)}:{os.minor(root)}" in numbers,
    }
