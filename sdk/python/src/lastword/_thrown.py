"""What is recorded of an exception that leaves an agent or a tool. Its message could quote the conversation."""

import re

from opentelemetry.trace import Span, StatusCode

from ._tables import MAX_OPENING_LENGTH, SIGNAL_BY_CLASS, SIGNAL_OPENINGS
from ._values import is_short_code


def _sole_member(error: BaseException) -> BaseException:
    """A task group wraps whatever one of its tasks raises."""
    members = getattr(error, "exceptions", []) if type(error).__name__.endswith("ExceptionGroup") else []
    return _sole_member(members[0]) if len(members) == 1 else error


def _signal_of(error: BaseException) -> str | None:
    """Which of a framework's known stops this is. Some share a class, and only their first words tell them apart."""
    for kind in type(error).__mro__:
        if signal := SIGNAL_BY_CLASS.get(kind.__name__):
            return signal
    opening = str(error)[:MAX_OPENING_LENGTH]
    return next((signal for signal, pattern in SIGNAL_OPENINGS.items() if re.match(pattern, opening)), None)


def record_thrown(span: Span, error: BaseException) -> None:
    error = _sole_member(error)
    if isinstance(error, SystemExit) and not error.code:
        return
    name = type(error).__name__
    span.set_status(StatusCode.ERROR)
    span.set_attribute("error.type", name if is_short_code(name) else "_OTHER")
    if signal := _signal_of(error):
        span.set_attribute("lastword.signal", signal)
