"""What a span inherits from the code around it: its parent and its labels."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import cast

from opentelemetry import context as otel
from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind
from opentelemetry.util.types import AttributeValue

from ._tracer import tracer

_LABELS = otel.create_key("lastword.labels")


def start_span(
    name: str,
    kind: SpanKind,
    attributes: Mapping[str, AttributeValue],
    parent: Context | None = None,
    start_time: int | None = None,
) -> Span:
    """A child of `parent`, or of the current context, with the session, user and agent that apply there."""
    if parent is None:
        parent = otel.get_current()
    labels = cast("Mapping[str, str] | None", parent.get(_LABELS))
    return tracer().start_span(name, parent, kind, {**labels, **attributes} if labels else attributes, None, start_time)


@contextmanager
def context(*, session: str | None = None) -> Iterator[None]:
    """Puts the session on every span that the SDK starts inside."""
    token = otel.attach(otel.set_value(_LABELS, {"gen_ai.conversation.id": session} if session else {}))
    try:
        yield
    finally:
        otel.detach(token)
