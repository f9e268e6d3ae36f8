"""Turns recording on."""

import threading
from typing import Any

from opentelemetry import trace

from . import _hooks
from ._export import Export
from ._process import repeat_in_workers, see_out
from ._queue import SpanQueue
from ._tracer import export_through, is_disabled
from ._transport import Transport, is_http_url
from ._warn import safely

_RESOURCE_KEYS = {"service": "service.name", "environment": "deployment.environment.name", "release": "service.version"}

_lock = threading.RLock()
_options: dict[str, Any] = {}
_export: Export | None = None


def setup(
    *,
    endpoint: str | None = None,
    api_key: str | None = None,
    project: str | None = None,
    service: str | None = None,
    environment: str | None = None,
    release: str | None = None,
    export: bool | None = None,
) -> None:
    """Records every model call from here on, and sends it to Lastword. A later call changes the options that it names.

    Args:
        endpoint: Lastword's address. The default is `OTEL_EXPORTER_OTLP_ENDPOINT`, else `http://localhost:4318`.
        api_key: An ingest key, which a server in team mode needs.
        project: A project's slug, for a server in local mode.
        service: The `service` filter. The default is `OTEL_SERVICE_NAME`.
        environment: The `environment` filter.
        release: The `release` filter.
        export: `False` leaves all sending to the application's own OpenTelemetry set-up.

    Raises:
        ValueError: `endpoint` is not an http or https URL.
    """
    if endpoint and not is_http_url(endpoint):
        raise ValueError(f'The endpoint must be an http or https URL, such as http://localhost:4318, not "{endpoint}".')
    given = {
        "endpoint": endpoint,
        "api_key": api_key,
        "project": project,
        "service": service,
        "environment": environment,
        "release": release,
        "export": export,
    }
    _apply({name: value for name, value in given.items() if value not in (None, "")})


def _apply(given: dict[str, Any]) -> None:
    global _export
    if is_disabled():
        return
    with _lock, safely:
        _options.update(given)
        transport = Transport(_options.get("endpoint"), _headers())
        resource = {key: str(_options[name]) for name, key in _RESOURCE_KEYS.items() if name in _options}
        if _export is None:
            _export = Export(SpanQueue(transport), resource)
            see_out(_export.queue)
            export_through(_export)
            _hooks.install()
        _export.queue.transport = transport
        _export.describe(resource)
        _export.enabled = _options.get("export", True)
        repeat_in_workers(_apply_in_worker, _options)


def _apply_in_worker(inherited: dict[str, Any]) -> object:
    """Gives what the worker's settings then hold, so that its own workers are set up too."""
    _apply({**inherited, **_options})
    return repeat_in_workers(_apply_in_worker, _options)


def _headers() -> dict[str, str]:
    headers = {}
    if "api_key" in _options:
        headers["authorization"] = f"Bearer {_options['api_key'].strip()}"
    if "project" in _options:
        headers["x-lastword-project"] = _options["project"]
    return headers


def flush(timeout: float | None = None) -> bool:
    """Sends the spans that have ended, as at the end of a serverless handler. It never raises.

    It blocks for up to `timeout` seconds, 5 by default, and says whether none of them is still waiting.
    """
    with safely:
        if _export is not None and _export.enabled:
            return _export.queue.flush(timeout)
        force_flush = getattr(trace.get_tracer_provider(), "force_flush", None)
        return force_flush is None or bool(force_flush(int(1000 * (5 if timeout is None else timeout))))
    return False
