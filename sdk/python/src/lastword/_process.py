"""Follows the process through its forks and to its end."""

import atexit
import multiprocessing
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from ._losses import report_losses
from ._queue import SpanQueue
from ._warn import safely


def see_out(queue: SpanQueue) -> None:
    """Exit handlers that are registered later run earlier, so the spans that they end are sent too."""

    def finish() -> None:
        with safely:
            with suppress(KeyboardInterrupt):
                queue.flush()
            queue.drop_all("the process ended before they could be sent")
            report_losses()

    exit_at_once = os._exit

    def finish_and_exit(status: int) -> NoReturn:
        try:
            finish()
        finally:
            exit_at_once(status)

    atexit.register(finish)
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
