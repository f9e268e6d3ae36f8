"""A call's life: one span, and the HTTP exchanges that the client makes for it. No method raises."""

import os
from collections.abc import Mapping
from contextvars import ContextVar
from time import time_ns
from types import TracebackType
from typing import Any

from opentelemetry import context as otel
from opentelemetry import trace
from opentelemetry.trace import SpanKind, StatusCode

from ._bodies import BodyReader, Decode
from ._context import start_span
from ._deadlines import deadline_passed_since
from ._errors import Rejection, retry_after_ms
from ._evidence import attributes_of, ended_badly, request_attributes
from ._formats import Format, ModelRequest
from ._hosts import Target
from ._reply import ModelReply
from ._request_hash import request_hash
from ._values import Json, as_object, objects_in, parsed
from ._warn import safely

# Gemini's words for a part of a long answer, which its client then asks the rest of.
_TO_BE_CONTINUED = frozenset(("CONTINUATION", "requires_continuation"))
# Nothing follows these, so the call need not wait for the application to close its stream.
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete", "response.failed", "interaction.completed")

_open_calls: dict["_Call", bool] = {}
_scope: ContextVar["RetryScope | None"] = ContextVar("lastword.retry_scope", default=None)
_sending: ContextVar["Exchange | None"] = ContextVar("lastword.sending", default=None)


class RetryScope:
    """Goes around a client's own loop of requests. In it, a failed try waits to see whether another follows."""

    __slots__ = ("_token", "held", "is_open")

    def __enter__(self) -> None:
        self.held: _Call | None = None
        self.is_open = _open_scope() is None
        if self.is_open:
            self._token = _scope.set(self)

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if not self.is_open:
            return
        self.is_open = False
        with safely:
            self.release(error)
            _scope.reset(self._token)

    def hold(self, call: "_Call") -> None:
        if self.held is not call:
            self.release()
            self.held, call.is_held = call, True

    def release(self, error: BaseException | None = None) -> None:
        call, self.held = self.held, None
        if call is None:
            return
        call.is_held = False
        if not call.latest.is_over:
            return
        if error is not None and not isinstance(error, (Exception, GeneratorExit)):
            call.latest.stopped_before_retry(error)
        call.end()


def _open_scope() -> RetryScope | None:
    """A task inherits its maker's scope, and can outlive it."""
    scope = _scope.get()
    return scope if scope is not None and scope.is_open else None


class _Call:
    """One request for a completion, however many times the client has to send it."""

    latest: "Exchange"

    def __init__(self, api: Format, request: ModelRequest, target: Target, attempt: int) -> None:
        self.api = api
        self.request = request
        self.attempt = attempt
        self.is_held = False
        self.started_at = time_ns()
        self.first_chunk_at: int | None = None
        self.asked_wait_ms: int | None = None
        self._earlier_usage: dict[str, int] = {}
        parent = otel.get_current()
        self._has_parent = trace.get_current_span(parent) is not trace.INVALID_SPAN
        attributes = request_attributes(api, request)
        attributes.update(target.attributes(api))
        name = f"{api.operation} {attributes.get('gen_ai.request.model', '')}".rstrip()
        self._span = start_span(name, SpanKind.CLIENT, attributes, parent, self.started_at)
        self.context = trace.set_span_in_context(self._span, parent)

    def go_on(self) -> ModelReply:
        """Gives the reply to read the next exchange into. After a part that succeeded, that is no new attempt."""
        before, reply = self.latest.reply, ModelReply()
        self.attempt += not _is_to_be_continued(before)
        self.is_held = False
        reply.output, reply.tools = before.output, before.tools
        self._earlier_usage = self._usage()
        return reply

    def _usage(self) -> dict[str, int]:
        """Each part of a long answer is billed."""
        earlier, latest = self._earlier_usage, self.latest.reply.usage
        return {name: earlier.get(name, 0) + latest.get(name, 0) for name in (*earlier, *latest)} if earlier else latest

    def end(self) -> None:
        # One step, so that of two threads only one gets past it.
        if not _open_calls.pop(self, False):
            return
        with safely:
            if self._span.is_recording():
                self._record()
        with safely:
            self._span.end(max(self.started_at, self.latest.ended_at))
        # The prompt goes, and so does an exception, whose frames hold the application's objects.
        self.request.prompt = []
        self.latest.let_go()

    def _record(self) -> None:
        last, span = self.latest, self._span
        last.reply.usage = self._usage()
        attributes = attributes_of(
            last.reply,
            max_tokens=self.request.max_tokens,
            streamed=last.is_stream,
            cancelled=last.cancelled,
            thrown=last.thrown,
        )
        attributes["lastword.attempt"] = self.attempt
        if self.asked_wait_ms is not None:
            attributes.setdefault("lastword.retry_after_ms", self.asked_wait_ms)
        if self.first_chunk_at is not None:
            attributes["gen_ai.response.time_to_first_chunk"] = max(0, self.first_chunk_at - self.started_at) / 1e9
        # A call with no parent has nothing to be compared with.
        if self._has_parent:
            trace_id = span.get_span_context().trace_id
            if code := request_hash(self.request.prompt, trace_id, ended_badly(last.reply, thrown=last.thrown)):
                attributes["lastword.request_hash"] = code
        span.set_attributes(attributes)
        if "error.type" in attributes:
            span.set_status(StatusCode.ERROR)


def _is_to_be_continued(reply: ModelReply) -> bool:
    return not _TO_BE_CONTINUED.isdisjoint(reply.finish_words)


class Exchange:
    """One HTTP request and its response, as a hook reports them. The first ending counts.

    `with exchange:` goes around the sending. Then each read is `reading`, followed by `received`, `body_ended` or
    `failed`. Nothing here refers to the response, so the application's hold on that alone decides when it is collected.
    """

    def __init__(self, call: _Call, reply: ModelReply) -> None:
        self.reply = reply
        self.is_over = False
        self.is_stream = False
        self.cancelled = False
        self.thrown: object = None
        self.ended_at = 0
        self._call = call
        self._api = call.api
        self._body: BodyReader | None = None
        self._rejection: Rejection | None = None
        self._is_sending = False
        self._was_stopped = False
        self._had_events = False
        self._heard_at = time_ns()
        self._waiting_since: int | None = self._heard_at
        self._unclaimed = 0
        call.latest = self

    @staticmethod
    def begin(api: Format, target: Target, body: object, retries: int = 0) -> "Exchange | None":
        """Gives None if this is no call to a model, or one that a hook further up is watching already."""
        if (outer := _sending.get()) is not None and outer._is_sending:
            return None
        if not target.speaks(api):
            return None
        request = api.request(as_object(parsed(body)), target.path)
        # Other services have a `/responses` or a `/v1/messages` too.
        if request.model is None and not any(request.prompt) and target.client is None:
            return None
        scope = _open_scope()
        if scope and (call := scope.held) and call in _open_calls:
            if call.api is api and call.request.model == request.model:
                scope.held = None
                return Exchange(call, call.go_on())
        call = _Call(api, request, target, retries + 1)
        exchange = Exchange(call, ModelReply())
        _open_calls[call] = True
        return exchange

    def __enter__(self) -> None:
        """The span is current meanwhile, so that other instrumentation's span of this request is its child."""
        self._is_sending = True
        self._tokens: tuple[Any, Any] = (_sending.set(self), otel.attach(self._call.context))

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._is_sending = False
        sending, context = self._tokens
        del self._tokens
        # A coroutine that is collected while it waits is closed from another context.
        if not isinstance(error, GeneratorExit):
            with safely:
                _sending.reset(sending)
                otel.detach(context)
        if error is not None:
            self.failed(error)

    def responded(self, status: int, headers: Mapping[str, str], decode: Decode | None = None) -> None:
        self._heard_at, self._waiting_since = time_ns(), None
        with safely:
            if status >= 400:
                self._rejection = Rejection(status, headers)
                self._call.asked_wait_ms = retry_after_ms(headers)
                # A client may retry without reading or closing this response.
                if scope := _open_scope():
                    scope.hold(self._call)
            content_type = headers.get("content-type") or ""
            may_stream = status < 300 and (self._call.request.stream or "event" in content_type)
            self._body = BodyReader(content_type, may_stream, decode)
            self.is_stream = self._body.is_stream
            if not 300 <= status < 400:
                return
        self.unseen()

    def reading(self) -> None:
        self._waiting_since = now = time_ns()
        # The time that the application leaves a whole reply waiting is not the call's.
        if not self.is_stream:
            self._unclaimed += now - self._heard_at

    def received(self, data: bytes) -> None:
        self._heard_at, self._waiting_since = time_ns(), None
        if self.is_over or not data or (body := self._body) is None:
            return
        with safely:
            events = body.feed(data)
            self.is_stream = body.is_stream
            if events:
                self._read_events(events)
            if body.is_done or (events and self._is_last(events[-1])):
                self._ran_out(self._heard_at)
            return
        self.unseen()

    def _read_events(self, events: list[Json]) -> None:
        self._had_events = True
        if self._call.first_chunk_at is None:
            self._call.first_chunk_at = self._heard_at
        read, reply = self._api.read_chunk, self.reply
        for event in events:
            read(event, reply)

    def _is_last(self, event: Json) -> bool:
        if self.reply.error is not None:
            return True
        return (event.get("type") or event.get("event_type")) in _LAST_EVENTS and not _is_to_be_continued(self.reply)

    def _read_rest(self) -> bool:
        """Says whether that was a whole reply."""
        if (body := self._body) is None:
            return False
        self._body = None
        events, whole = body.finish()
        if self._rejection is not None:
            self.thrown = Rejection(self._rejection.status, self._rejection.headers, whole or None)
            return True
        reply = parsed(whole) if whole else None
        # Gemini streams a JSON array unless it is asked for events.
        if isinstance(reply, list) and self._call.request.stream:
            self.is_stream, events = True, objects_in(reply)
        if events:
            self._read_events(events)
        if isinstance(reply, dict):
            self._api.read(reply, self.reply)
        return reply is not None

    def body_ended(self) -> None:
        if self.is_over:
            return
        with safely:
            self._read_rest()
            self._ran_out(time_ns())
            return
        self.unseen()

    def _ran_out(self, moment: int) -> None:
        """Events of which we understood none are another API's at the same path, and their finish may be too."""
        reply = self.reply
        if self._had_events and reply.output is None and reply.id is None and not reply.finished:
            self.is_stream = False
        self._end_at(moment)

    def failed(self, error: BaseException) -> None:
        """Sending or reading raised this."""
        if self.is_over:
            return
        with safely:
            if not isinstance(error, Exception):
                self._stop(error, self._waiting_since or self._heard_at)
            elif self._rejection is not None:
                self._read_rest()
            else:
                self.thrown = error
        self._end_at(time_ns())

    def _stop(self, error: BaseException, waiting_since: int) -> None:
        """Once the provider has said how the call ended, that ending stands."""
        self._was_stopped = True
        timed_out = not self.reply.finished and deadline_passed_since(waiting_since, error)
        self.cancelled, self.thrown = not timed_out, TimeoutError() if timed_out else None

    def stopped_before_retry(self, error: BaseException) -> None:
        if not self._was_stopped:
            self._stop(error, self.ended_at)
            self.ended_at = time_ns()

    def closed(self) -> None:
        """The response was closed or collected, or the process ends. Unless a read is waiting, that can be late."""
        if self.is_over:
            return
        is_waiting = self._waiting_since is not None
        with safely:
            if self.is_stream or is_waiting or not self._read_rest():
                # A whole reply that nobody read has ended, but out of sight.
                self.cancelled = self.is_stream or is_waiting
        self._end_at(time_ns() if is_waiting else self._heard_at)

    def unseen(self) -> None:
        """The body can't be read, so the call must pass neither for cut nor for complete."""
        if not self.is_over:
            self.reply, self.is_stream, self.thrown = ModelReply(), False, self._rejection
            self._end_at(self._heard_at)

    def _end_at(self, moment: int) -> None:
        if self.is_over:
            return
        self.is_over = True
        self.ended_at = moment - (0 if self.is_stream else self._unclaimed)
        call = self._call
        if call.latest is not self:
            return
        with safely:
            if (scope := _open_scope()) and self._may_be_followed():
                scope.hold(call)
        if not call.is_held:
            call.end()

    def _may_be_followed(self) -> bool:
        if self.cancelled or self._was_stopped:
            return False
        reply = self.reply
        is_cut = self.is_stream and not reply.finished
        return self.thrown is not None or reply.error is not None or is_cut or _is_to_be_continued(reply)

    def let_go(self) -> None:
        self.is_over = True
        self.thrown = self._body = self._rejection = None


def end_open_calls() -> None:
    """For the end of the process, which collects no stream in time for its span to be sent."""
    for call in list(_open_calls):
        call.latest.closed()
        call.end()


if hasattr(os, "register_at_fork"):
    # They are the parent's to end.
    os.register_at_fork(after_in_child=_open_calls.clear)
