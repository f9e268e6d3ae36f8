"""Chooses what goes to Lastword: the SDK's spans, and a bare outline of the application's spans around them."""

import re
from collections import OrderedDict
from collections.abc import Mapping

from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor
from opentelemetry.trace import SpanKind

from ._neighbours import join_neighbours
from ._otlp import SCOPE, EncodedSpan, encode_resource, encode_span
from ._process import send_now_if_time_is_short
from ._queue import SpanQueue
from ._values import is_short_code
from ._warn import safely

_MAX_REMEMBERED = 50_000
_IDENTIFIER = re.compile(r"[\w.:/-]{1,64}", re.ASCII)


def _is_ours(span: ReadableSpan) -> bool:
    return span.instrumentation_scope is not None and span.instrumentation_scope.name == SCOPE


def _name_without_text(span: ReadableSpan) -> str:
    """Some frameworks name a span after its task's prompt."""
    attributes = span.attributes or {}
    if span.kind is SpanKind.SERVER and (route := attributes.get("http.route")):
        return f"{attributes.get('http.request.method') or attributes.get('http.method') or ''} {route}".lstrip()
    if _IDENTIFIER.fullmatch(span.name.removeprefix(f"{attributes.get('gen_ai.operation.name')} ")):
        return span.name
    return span.instrumentation_scope.name if span.instrumentation_scope else "span"


def _outline(span: ReadableSpan) -> ReadableSpan:
    """It ends a microsecond early: of two copies, Lastword keeps the later, so the application's own export wins."""
    thrown = [(event.attributes or {}).get("exception.type") for event in span.events if event.name == "exception"]
    attributes: dict[str, str | bool] = {"lastword.outline": True}
    if thrown and not span.status.is_ok and is_short_code(name := str(thrown[-1]).rpartition(".")[2]):
        attributes["error.type"] = name
    if is_short_code(ending := (span.attributes or {}).get("lastword.ending")):
        attributes["lastword.ending"] = ending
    return ReadableSpan(
        _name_without_text(span),
        span.context,
        span.parent,
        span.resource,
        attributes,
        kind=span.kind,
        status=span.status,
        start_time=span.start_time,
        end_time=max(span.start_time or 0, (span.end_time or 0) - 1000),
    )


def _local_parent(span: ReadableSpan) -> int:
    return span.parent.span_id if span.parent and not span.parent.is_remote else 0


def _remember(by_span: OrderedDict[int, int], span_id: int, value: int) -> None:
    """The oldest make room, since some spans never end."""
    by_span[span_id] = value
    if len(by_span) > _MAX_REMEMBERED:
        by_span.popitem(last=False)


class Export(SpanProcessor):
    """Without the outlines, a trace that starts in the application's span would have no root, and never be judged."""

    def __init__(self, queue: SpanQueue, resource: Mapping[str, str]) -> None:
        self.queue = queue
        self.enabled = True
        self._parent_of_open: OrderedDict[int, int] = OrderedDict()
        self._wanted: OrderedDict[int, int] = OrderedDict()
        self.describe(resource)

    def describe(self, resource: Mapping[str, str]) -> None:
        """These attributes go over those of the provider's resource."""
        self._given = resource
        self._last_resource: tuple[Resource | None, str] = (None, "")

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        with safely:
            join_neighbours(span)
        with safely:
            if _is_ours(span):
                self._want_ancestors_of(span)
            else:
                _remember(self._parent_of_open, span.context.span_id, _local_parent(span))

    def on_end(self, span: ReadableSpan) -> None:
        with safely:
            if _is_ours(span):
                self._wanted.pop(span.context.span_id, None)
                self._send(span)
                return
            self._parent_of_open.pop(span.context.span_id, None)
            if self._wanted.pop(span.context.span_id, None):
                # This reaches those that started before the processor was added.
                self._want_ancestors_of(span)
                self._send(_outline(span))

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        """Always true, since a provider flushes no further processor after one that fails."""
        self.queue.flush(min(timeout_millis / 1000, self.queue.transport.timeout))
        return True

    def _want_ancestors_of(self, span: ReadableSpan) -> None:
        ancestor = _local_parent(span)
        while ancestor and ancestor not in self._wanted:
            _remember(self._wanted, ancestor, 1)
            ancestor = self._parent_of_open.get(ancestor, 0)

    def _send(self, span: ReadableSpan) -> None:
        if not self.enabled:
            return
        resource, encoded = self._last_resource
        if resource is not span.resource:
            encoded = encode_resource({**span.resource.attributes, **self._given})
            self._last_resource = (span.resource, encoded)
        self.queue.add(EncodedSpan(encoded, encode_span(span)))
        send_now_if_time_is_short(self.queue)
