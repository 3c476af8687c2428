"""One event loop on one background thread, and waits that Ctrl-C can always break."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

# Windows delivers Ctrl-C only between waits, so every wait is a series of short ones.
_TICK_SECONDS = 0.04

_starting = threading.Lock()
_cancel_request: ContextVar[threading.Event | None] = ContextVar("cancel_request", default=None)


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="agent-io", daemon=True).start()
    return loop


def submit(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        return asyncio.run_coroutine_threadsafe(coroutine, _loop())


def in_thread(function: Callable[[], T]) -> Future[T]:
    """Start a blocking function on a thread that cannot hold up the program's exit."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def work() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future


def wait(future: Future[T], meanwhile: Callable[[], None] = lambda: None) -> T:
    """The future's result. If the wait is broken, the work is cancelled."""
    try:
        while not future.done():
            checkpoint()
            meanwhile()
            concurrent.futures.wait([future], _TICK_SECONDS)
        return future.result()
    finally:
        future.cancel()


def run(coroutine: Coroutine[Any, Any, T]) -> T:
    return wait(submit(coroutine))


@contextmanager
def cancelled_by(request: threading.Event) -> Iterator[None]:
    """Within this block, setting `request` acts on this thread's waits as Ctrl-C does."""
    token = _cancel_request.set(request)
    try:
        yield
    finally:
        _cancel_request.reset(token)


def checkpoint() -> None:
    request = _cancel_request.get()
    if request and request.is_set():
        raise KeyboardInterrupt
