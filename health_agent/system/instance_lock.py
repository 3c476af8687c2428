"""A lock that one process holds at a time, and that the system frees however that process ends."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

_PID_WIDTH = 16


@contextmanager
def hold(path: Path) -> Iterator[bool]:
    """Whether this process got the lock. If so, the file names it until the block ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    with path.open("r+b", buffering=0) as file:
        held = _lock_patiently(file, shared=False, seconds=1)
        if held:
            file.seek(0)
            file.write(str(os.getpid()).ljust(_PID_WIDTH).encode())
        yield held


def holder(path: Path) -> int | None:
    """The id of the process that holds the lock."""
    try:
        with path.open("rb", buffering=0) as file:
            if _lock_patiently(file, shared=True, seconds=0.03):
                return None
            file.seek(0)
            return int(file.read(_PID_WIDTH))
    except (OSError, ValueError):
        return None


def _lock_patiently(file: BinaryIO, *, shared: bool, seconds: float) -> bool:
    """Someone who is only looking holds the lock for an instant."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            _lock(file, shared)
            return True
        except (BlockingIOError, PermissionError):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)


if sys.platform == "win32":
    import msvcrt

    def _lock(file: BinaryIO, shared: bool) -> None:
        file.seek(_PID_WIDTH)  # Past the id, because locked bytes cannot be read.
        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(file: BinaryIO, shared: bool) -> None:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
