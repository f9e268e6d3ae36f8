"""What a span inherits from the code around it: its parent and its labels."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from opentelemetry import context as otel
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import Span, SpanKind
from opentelemetry.util.types import AttributeValue

from ._tracer import tracer

_SURROUNDINGS = otel.create_key("lastword.surroundings")


class Surroundings(NamedTuple):
    labels: Mapping[str, str] = {}
    agent: Span | None = None
    step: Span | None = None
    """The innermost agent or tool."""
    scopes: tuple[object, ...] = ()
    """Those that were entered to get here."""

    def applied_to(self, parent: Context) -> Context:
        return otel.set_value(_SURROUNDINGS, self, parent)


_NONE = Surroundings()


def surroundings_of(parent: Context) -> Surroundings:
    return cast(Surroundings, parent.get(_SURROUNDINGS, _NONE))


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
    labels, _, step, _ = surroundings_of(parent)
    # With no global provider, a framework's span is a blank one, which hides ours in older OpenTelemetry releases.
    if step is not None and not trace.get_current_span(parent).get_span_context().is_valid:
        parent = trace.set_span_in_context(step, parent)
    labelled = {**labels, **attributes} if labels else attributes
    return tracer().start_span(name, parent, kind, labelled, start_time=start_time)
