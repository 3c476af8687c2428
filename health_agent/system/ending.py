"""End processes through handles, so that a reused PID can never be hit."""

import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from enum import Enum, auto

import psutil

from health_agent.system.process_details import Process, same_instant

GRACE_SECONDS = 10 if sys.platform == "win32" else 5
_DYING_SECONDS = 15
_POLL_SECONDS = 0.05

if sys.platform == "win32":
    from health_agent.system.win32_process import Handle
else:

    class Handle:
        """A pidfd where the system has them. Elsewhere psutil checks identity at each signal."""

        def __init__(self, pid: int) -> None:
            self._descriptor = None
            with suppress(AttributeError, OSError):
                self._descriptor = os.pidfd_open(pid)
            try:
                self._process = psutil.Process(pid)
                self._send(0)
            except (psutil.NoSuchProcess, ProcessLookupError) as error:
                self.close()
                raise ProcessLookupError(pid) from error
            except (psutil.AccessDenied, PermissionError) as error:
                self.close()
                raise PermissionError(pid) from error

        def create_time(self) -> float:
            return self._process.create_time()

        def is_running(self) -> bool:
            with suppress(psutil.NoSuchProcess):
                return self._process.is_running() and self._process.status() != psutil.STATUS_ZOMBIE
            return False

        def ask_to_close(self) -> bool:
            with suppress(OSError, psutil.Error):
                self._send(signal.SIGTERM)
            return True

        def kill(self) -> None:
            with suppress(OSError, psutil.Error):
                self._send(signal.SIGKILL)

        def close(self) -> None:
            if self._descriptor is not None:
                os.close(self._descriptor)

        def _send(self, number: int) -> None:
            if self._descriptor is None:
                self._process.send_signal(number)
            else:
                signal.pidfd_send_signal(self._descriptor, number)


class Fate(Enum):
    CLOSED = auto()
    FORCED = auto()
    ALREADY_GONE = auto()
    REPLACED = auto()
    """The PID now belongs to another process, which was left alone."""
    SURVIVED = auto()


def may_end(pid: int) -> bool:
    """Whether our rights are enough."""
    try:
        Handle(pid).close()
    except PermissionError:
        return False
    except ProcessLookupError:
        pass
    return True


def end(processes: Sequence[Process], *, ask_first: bool = True) -> dict[Process, Fate]:
    """Ask those that can be asked, wait for them, force the rest, and see what became of each."""
    fates = dict.fromkeys(processes, Fate.ALREADY_GONE)
    with ExitStack() as stack:
        handles = {}
        for process in processes:
            try:
                handle = stack.enter_context(closing(Handle(process.pid)))
                if not same_instant(handle.create_time(), process.create_time):
                    fates[process] = Fate.REPLACED
                elif handle.is_running():
                    handles[process] = handle
            except PermissionError:
                fates[process] = Fate.SURVIVED
            except ProcessLookupError:
                continue
        # Helpers wait their turn: a program may need them in order to save and close.
        _wait([h for h in handles.values() if ask_first and h.ask_to_close()], GRACE_SECONDS)
        for process, handle in handles.items():
            fates[process] = Fate.FORCED if handle.is_running() else Fate.CLOSED
            if fates[process] is Fate.FORCED:
                handle.kill()
        _wait(list(handles.values()), _DYING_SECONDS)
        return fates | {p: Fate.SURVIVED for p, handle in handles.items() if handle.is_running()}


def _wait(handles: Sequence[Handle], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while any(handle.is_running() for handle in handles) and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
