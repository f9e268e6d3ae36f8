"""Follows the process through its forks and to its end."""

import atexit
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from ._call import end_open_calls
from ._losses import report_losses
from ._queue import SpanQueue
from ._warn import safely

_WORKER_WAIT_SECONDS = 1.0

_has_finished = False
_has_given_up = False


def _finish(queue: SpanQueue) -> None:
    """A Lastword that is away is waited for only once."""
    global _has_finished, _has_given_up
    if not _has_finished:
        end_open_calls()
    _has_finished = True
    with safely:
        with suppress(KeyboardInterrupt):
            _has_given_up = _has_given_up or not queue.flush()
        queue.drop_all("the process ended before they could be sent")
        report_losses()


def _is_worker() -> bool:
    """hypercorn's processes are daemons too, and there a wait would hold up every request."""
    process = multiprocessing.current_process()
    return process.daemon and ("PoolWorker" in process.name or "hypercorn.config" not in sys.modules)


def send_now_if_time_is_short(queue: SpanQueue) -> None:
    """For an exit handler that runs after ours, and for a pool's worker, which is killed once its results are in."""
    if _has_finished:
        _finish(queue)
    elif _is_worker() and not queue.is_away:
        queue.flush(_WORKER_WAIT_SECONDS)


def see_out(queue: SpanQueue) -> None:
    exit_at_once, raise_signal = os._exit, signal.raise_signal

    def finish_and_exit(status: int) -> NoReturn:
        try:
            _finish(queue)
        finally:
            exit_at_once(status)

    def finish_and_raise(number: int, /) -> None:
        try:
            if number in (signal.SIGTERM, signal.SIGINT) and signal.getsignal(number) == signal.SIG_DFL:
                _finish(queue)
        finally:
            raise_signal(number)

    atexit.register(_finish, queue)
    # Having shut down, uvicorn dies of the signal that it caught, which runs no exit handler.
    signal.raise_signal = finish_and_raise
    # This is how forked workers leave (multiprocessing, Celery, RQ), and it runs no exit handler.
    os._exit = finish_and_exit
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=queue.start_afresh)


class _CallOnArrival:
    def __init__(self, function: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self._call = (function, arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._call


def repeat_in_workers(function: Callable[..., object], *arguments: object) -> object:
    """A spawned worker is a new interpreter. It makes this call as it unpickles its parent's settings."""
    settings = getattr(multiprocessing.current_process(), "_config", {})
    settings["lastword"] = _CallOnArrival(function, arguments)
    return settings["lastword"]
