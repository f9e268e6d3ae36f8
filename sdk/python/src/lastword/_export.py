"""Chooses what goes to Lastword: the SDK's spans, and a bare outline of the application's spans around them."""

import multiprocessing
import re
from collections.abc import Mapping
from contextlib import suppress

from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor
from opentelemetry.trace import SpanKind

from ._otlp import SCOPE, EncodedSpan, encode_resource, encode_span
from ._queue import SpanQueue
from ._warn import safely

_MAX_OPEN_SPANS = 50_000
_WORKER_WAIT_SECONDS = 1.0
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
    return ReadableSpan(
        _name_without_text(span),
        span.context,
        span.parent,
        span.resource,
        kind=span.kind,
        status=span.status,
        start_time=span.start_time,
        end_time=max(span.start_time or 0, (span.end_time or 0) - 1000),
    )


class Export(SpanProcessor):
    """Without the outlines, a trace that starts in the application's span would have no root, and never be judged."""

    def __init__(self, queue: SpanQueue, resource: Mapping[str, str]) -> None:
        self.queue = queue
        self.enabled = True
        self._parent_of_open: dict[int, int | None] = {}
        self._around_ours: set[int] = set()
        self.describe(resource)

    def describe(self, resource: Mapping[str, str]) -> None:
        """These attributes go over those of the provider's resource."""
        self._given = resource
        self._last_resource: tuple[Resource | None, str] = (None, "")

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        with safely:
            parent = span.parent.span_id if span.parent else None
            if _is_ours(span):
                while parent is not None and parent in self._parent_of_open and parent not in self._around_ours:
                    self._around_ours.add(parent)
                    parent = self._parent_of_open.get(parent)
                return
            self._parent_of_open[span.context.span_id] = parent
            if len(self._parent_of_open) > _MAX_OPEN_SPANS:
                self._forget_oldest()

    def on_end(self, span: ReadableSpan) -> None:
        with safely:
            if _is_ours(span):
                self._send(span)
            elif self._forget(span.context.span_id):
                self._send(_outline(span))

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        """Always true, since a provider flushes no further processor after one that fails."""
        self.queue.flush(min(timeout_millis / 1000, self.queue.transport.timeout))
        return True

    def _forget(self, span_id: int) -> bool:
        self._parent_of_open.pop(span_id, None)
        was_around_ours = span_id in self._around_ours
        self._around_ours.discard(span_id)
        return was_around_ours

    def _forget_oldest(self) -> None:
        """For spans that never end. If another thread gets in the way, the next span tries again."""
        with suppress(RuntimeError):
            self._forget(next(iter(self._parent_of_open)))

    def _send(self, span: ReadableSpan) -> None:
        if not self.enabled:
            return
        resource, encoded = self._last_resource
        if resource is not span.resource:
            encoded = encode_resource({**span.resource.attributes, **self._given})
            self._last_resource = (span.resource, encoded)
        self.queue.add(EncodedSpan(encoded, encode_span(span)))
        # A pool kills its workers as soon as it has their results.
        if multiprocessing.current_process().daemon and not self.queue.is_away:
            self.queue.flush(_WORKER_WAIT_SECONDS)
