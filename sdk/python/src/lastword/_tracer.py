"""Which tracer starts the SDK's spans.

The global provider is never set. Frameworks write prompts into spans once there is one, and the application may want
to set its own later.
"""

import os
import threading

from opentelemetry import trace
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider

from ._otlp import SCOPE
from ._version import __version__
from ._warn import safely, warn_once

_lock = threading.RLock()
_export: SpanProcessor | None = None
_chosen: tuple[trace.TracerProvider | None, trace.Tracer] = (None, trace.NoOpTracer())


def is_disabled() -> bool:
    return os.getenv("OTEL_SDK_DISABLED", "").strip().lower() == "true"


def export_through(export: SpanProcessor) -> None:
    global _export, _chosen
    with _lock:
        _export = export
        _chosen = (None, _chosen[1])
    _follow_global_provider()


def _follow_global_provider() -> None:
    """The processor has to see others' spans start before the SDK's first one does, to link a call with theirs."""
    if isinstance(trace.get_tracer_provider(), TracerProvider):
        tracer()
    # The public function is often imported by name before this runs.
    elif callable(set_provider := getattr(trace, "_set_tracer_provider", None)):

        def set_and_follow(*args: object, **kwargs: object) -> None:
            set_provider(*args, **kwargs)
            with safely:
                tracer()

        vars(trace)["_set_tracer_provider"] = set_and_follow


def tracer() -> trace.Tracer:
    """Looked up each time, since the application may set its provider at any point."""
    global _chosen
    provider = trace.get_tracer_provider()
    # Logfire's is a proxy, with a new provider behind it each time that it is configured.
    behind = getattr(provider, "provider", provider)
    if _chosen[0] is not behind:
        with _lock:
            if _chosen[0] is not behind:
                _chosen = (behind, _provider_beside(provider).get_tracer(SCOPE, __version__))
    return _chosen[1]


def _provider_beside(theirs: trace.TracerProvider) -> trace.TracerProvider:
    """The application's own if it can take a processor, so that its traces hold the SDK's spans too."""
    if _export is None:
        if isinstance(theirs, trace.ProxyTracerProvider) and not is_disabled():
            warn_once("Nothing is recorded: call lastword.setup(), or run the program with python -m lastword.")
        return theirs
    if callable(add_span_processor := getattr(theirs, "add_span_processor", None)):
        add_span_processor(_export)
        return theirs
    ours = TracerProvider(resource=_resource(), shutdown_on_exit=False)
    ours.add_span_processor(_export)
    return ours


def _resource() -> Resource:
    """`Resource.create` needs a thread pool, which a call made after the main thread's end cannot have."""
    defaults = {"service.name": "unknown_service", "telemetry.sdk.language": "python"}
    return Resource(defaults).merge(OTELResourceDetector().detect())


def _renew_lock() -> None:
    global _lock
    _lock = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)
