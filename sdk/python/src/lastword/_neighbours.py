"""Keeps a call in one trace with other instrumentation's span of it, which is where Lastword counts the two as one.

Nesting does that only if the other span is current. Some libraries never make theirs current, and LiteLLM writes its
own after the call. The SDK's processor sees each of them start, in the code that makes the call, and links the two.
"""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import lru_cache
from traceback import walk_stack
from typing import Literal

from opentelemetry.context import Context, get_current
from opentelemetry.sdk.trace import Span
from opentelemetry.trace import SpanContext, SpanKind

from ._otlp import SCOPE

_WATCHES_MODELS = re.compile(
    r"openinference|openlit|langsmith|langchain|llama|litellm|openai|anthropic|gen_?ai|generativeai|vertexai|bedrock"
)
# Anthropic's client opens a span of its own between the two.
_CLIENTS_OWN = "com.anthropic.sdk.python"
# In async code, it starts its spans in other threads.
_LANGCHAIN_TRACER = "openinference.instrumentation.langchain"
_MAX_RECENT_CALLS = 8

# Tasks and threads get copies of a context. They share these lists, so that each span is taken only once.
_just_started: ContextVar[list[Span] | None] = ContextVar("lastword.just_started", default=None)
_recent_calls: ContextVar[tuple[list[Span], ...]] = ContextVar("lastword.recent_calls", default=())
_recent_streams: deque[list[Span]] = deque(maxlen=256)
# That tracer's spans of chat models that were called outside any chain, with the context that has their user.
_lone_chats: deque[tuple[Context, list[Span]]] = deque(maxlen=256)


@lru_cache(maxsize=256)
def _role_of(scope: str) -> Literal["ours", "client", "neighbour"] | None:
    if scope in (SCOPE, _CLIENTS_OWN):
        return "ours" if scope == SCOPE else "client"
    return "neighbour" if _WATCHES_MODELS.search(scope) else None


def _put_under(span: Span, parent: SpanContext) -> None:
    """OpenTelemetry has no way to do this, but whoever started the span has not got it yet."""
    own = span.context
    span._context = SpanContext(parent.trace_id, own.span_id, False, own.trace_flags, own.trace_state)
    span._parent = parent


def _take_lone_chat(fits: Callable[[Span, Context], bool]) -> Span | None:
    for context, untaken in _lone_chats.copy():
        with suppress(IndexError):
            if fits(untaken[0], context):
                return untaken.pop()
    return None


def _take_just_started() -> Span | None:
    with suppress(IndexError):
        neighbour = (_just_started.get() or []).pop()
        _take_lone_chat(lambda chat, _: chat is neighbour)
        return neighbour if neighbour.is_recording() else None
    return None


def _langchain_step() -> Span | None:
    step_span = getattr(sys.modules.get(_LANGCHAIN_TRACER), "get_current_span", None)
    return step_span() if step_span else None


def _langchain_model() -> Span | None:
    """Outside a chain no context names the model's run, but the code that makes the request often holds it."""
    instrumentor = getattr(sys.modules.get(_LANGCHAIN_TRACER), "LangChainInstrumentor", None)
    if instrumentor is None or not instrumentor().is_instrumented_by_opentelemetry:
        return None
    for frame, _ in walk_stack(sys._getframe()):
        has_manager = "run_manager" in frame.f_code.co_varnames + frame.f_code.co_cellvars
        if has_manager and (run_id := getattr(frame.f_locals.get("run_manager"), "run_id", None)):
            span: Span | None = instrumentor().get_span(run_id)
            return span
    return None


def _take_from_langchain() -> Span | None:
    """Lone streams that start together in one context may swap spans. Each still counts once, with its own ending."""
    if (span := _langchain_step()) is None:
        model = _langchain_model()
        span = (
            _take_lone_chat(lambda chat, _: chat is model)
            or _take_lone_chat(lambda chat, context: chat.is_recording() and context == get_current())
            or model
        )
    return span if span and span.is_recording() else None


def _join_open_neighbour(request: Span) -> None:
    neighbour = _take_just_started()
    if neighbour is None and request.parent is None:
        neighbour = _take_from_langchain()
    if neighbour is None:
        return
    found = neighbour.get_span_context()
    if request.parent is None or request.parent.trace_id == found.trace_id:
        _put_under(request, found)


def _take_call_since(start_time: int, calls: Iterable[list[Span]], *, ended: bool) -> Span | None:
    for untaken in calls:
        with suppress(IndexError):
            if (untaken[0].start_time or 0) > start_time and not (ended and untaken[0].is_recording()):
                return untaken.pop()
    return None


def _join_earlier_call(neighbour: Span, scope: str) -> None:
    """A span that is written afterwards is dated back to before its call."""
    call = _take_call_since(neighbour.start_time or 0, _recent_calls.get(), ended=False)
    # LiteLLM writes a sync stream's span from a thread that has none of the caller's context.
    if call is None and neighbour.parent is None and scope == "litellm":
        call = _take_call_since(neighbour.start_time or 0, _recent_streams.copy(), ended=True)
    # One with a parent is in the call's trace already.
    if call is not None and neighbour.parent is None:
        _put_under(neighbour, call.context)


def _remember_call(call: Span) -> None:
    untaken = [call]
    _recent_calls.set((*_recent_calls.get(), untaken)[-_MAX_RECENT_CALLS:])
    if (call.attributes or {}).get("gen_ai.request.stream"):
        _recent_streams.append(untaken)


def join_neighbours(span: Span) -> None:
    """For every span, as it starts."""
    scope = span.instrumentation_scope.name if span.instrumentation_scope else ""
    role = _role_of(scope)
    if role == "neighbour":
        _join_earlier_call(span, scope)
    elif role and span.kind is SpanKind.CLIENT:
        _join_open_neighbour(span)
        if role == "ours":
            _remember_call(span)
    # A tool or an agent of ours would otherwise take the calls inside it to a trace of their own.
    elif role == "ours" and span.parent is None and (step := _langchain_step()) and step.is_recording():
        _put_under(span, step.get_span_context())
    if scope == _LANGCHAIN_TRACER and span.parent is None and "Chat" in span.name:
        _lone_chats.append((get_current(), [span]))
    _just_started.set([span] if role == "neighbour" else None)
