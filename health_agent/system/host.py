"""Facts about this computer that need no PowerShell."""

import ctypes
import getpass
import os
import platform
import socket
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import psutil

_FIRST_WINDOWS_11_BUILD = 22000


def is_elevated() -> bool:
    if sys.platform == "win32":
        return bool(ctypes.windll.shell32.IsUserAnAdmin())
    return os.geteuid() == 0


def available_memory() -> int:
    return psutil.virtual_memory().available


def describe_host() -> dict[str, Any]:
    user = _user()
    return _operating_system() | {
        "host": socket.gethostname(),
        "user": user,
        "profile": str(Path.home()),
        "booted_at": datetime.fromtimestamp(psutil.boot_time(), UTC).isoformat(),
        "elevated": is_elevated(),
        # SYSTEM's variables carry the computer's account name, which ends in a dollar sign.
        "is_system_account": sys.platform == "win32" and user.endswith("$"),
    }


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""


def _operating_system() -> dict[str, Any]:
    if sys.platform == "win32":
        build = sys.getwindowsversion().build
        name = "Windows 11" if build >= _FIRST_WINDOWS_11_BUILD else "Windows 10"
        return {"os": name, "build": build, "edition": platform.win32_edition()}
    release = platform.release()
    return {
        "os": platform.system(),
        "release": release,
        "inside_wsl": "microsoft" in release.lower(),
    }
