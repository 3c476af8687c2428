"""Find and delete old files in this user's Temp folder, never through a link."""

import os
import shutil
import stat
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class OldFile:
    path: Path
    size: int
    last_used: float


def temp_folder() -> Path:
    """Not `tempfile.gettempdir`, which falls back to the current folder when the disk is full."""
    if sys.platform == "win32":
        return Path(os.environ.get("TEMP") or Path.home() / "AppData" / "Local" / "Temp")
    return Path(os.environ.get("TMPDIR") or "/tmp")


def is_link(path: Path) -> bool:
    return _is_link(path.lstat())


def free_space(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def old_files(folder: Path, cutoff: float, spared: Collection[Path]) -> Iterator[OldFile]:
    """Our own plain files that were last used before `cutoff`. `folder` must be resolved."""
    device, waiting = folder.stat().st_dev, [folder]
    while waiting:
        for path, status in _entries(waiting.pop()):
            if _is_link(status) or status.st_dev != device or path in spared:
                continue
            if stat.S_ISDIR(status.st_mode):
                waiting.append(path)
            elif _is_own_file(status) and _last_used(status) < cutoff:
                yield OldFile(path, status.st_size, _last_used(status))


def delete(files: Sequence[OldFile]) -> list[OldFile]:
    """Returns those that were deleted. One that is in use, or has changed since, is left."""
    in_use = _open_files()
    deleted = []
    for file in files:
        with suppress(OSError):
            # A folder on the way may have been swapped for a link while we were asking.
            still_there = file.path.resolve() == file.path and str(file.path) not in in_use
            if still_there and _last_used(file.path.lstat()) == file.last_used:
                file.path.unlink()
                deleted.append(file)
    return deleted


def _entries(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    with suppress(OSError):
        for path in folder.iterdir():
            with suppress(OSError):
                yield path, path.lstat()


def _is_link(status: os.stat_result) -> bool:
    """Junctions, mount points and cloud placeholders are all reparse points."""
    attributes = getattr(status, "st_file_attributes", 0)
    return stat.S_ISLNK(status.st_mode) or bool(attributes & stat.FILE_ATTRIBUTE_REPARSE_POINT)


def _is_own_file(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) and (
        sys.platform == "win32" or status.st_uid == os.getuid()
    )


def _last_used(status: os.stat_result) -> float:
    """An installer unpacks files with their old modification times, so that alone would lie."""
    if sys.platform == "win32":
        return max(status.st_mtime, getattr(status, "st_birthtime", status.st_ctime))
    return max(status.st_mtime, status.st_atime)


def _open_files() -> set[str]:
    if sys.platform == "win32":
        return set()  # Windows itself refuses to delete these.
    found: set[str] = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            found |= {file.path for file in process.open_files()}
            if sys.platform == "linux":
                found |= {mapped.path for mapped in process.memory_maps()}
    return found
