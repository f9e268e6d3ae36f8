"""A fault in tracing is told once, and never raised into the application."""

import logging
from contextlib import suppress
from types import TracebackType

# Not `warnings`, which an application may have turned into exceptions.
_log = logging.getLogger("lastword")
_warned: set[str] = set()


def warn(message: str) -> None:
    with suppress(Exception):
        _log.warning("Lastword: %s", message)


def warn_once(message: str) -> None:
    if message not in _warned:
        _warned.add(message)
        warn(message)


class _Safely:
    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, error: object, traceback: TracebackType | None) -> bool:
        if kind is None or not issubclass(kind, Exception):
            return False
        # The error's message is left out: it could quote a prompt.
        warn_once(f"A span could not be recorded ({kind.__name__}).")
        return True

    def __call__(self) -> "_Safely":
        return self


safely = _Safely()
"""`with safely:` goes around tracing code on the application's path. Cancellation and interrupts pass through."""
