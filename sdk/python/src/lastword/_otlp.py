"""Spans as OTLP/JSON.

OpenTelemetry's own encoder needs protobuf, whose version applications often pin, and is several times slower.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from opentelemetry.sdk.trace import ReadableSpan

from ._version import __version__

SCOPE = "lastword-sdk"

# Other code can write on the SDK's spans too, and what it writes may be text.
_SENT = ("gen_ai.", "lastword.", "server.", "error.type", "http.response.status_code", "openai.api.type")
_SENT_LABELS = ("user.id", "session.id")

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_SCOPE_JSON = _to_json({"name": SCOPE, "version": __version__})


class EncodedSpan(NamedTuple):
    """Both parts are ASCII, so their lengths are their sizes. Spans share their resource's string."""

    resource: str
    span: str


def _value(value: object) -> dict[str, object]:
    if isinstance(value, str):
        return {"stringValue": value}
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int) and -(2**63) <= value < 2**63:
        return {"intValue": str(int(value))}
    if isinstance(value, float) and math.isfinite(value):
        return {"doubleValue": value}
    if isinstance(value, Sequence):
        return {"arrayValue": {"values": [_value(item) for item in value]}}
    return {}


def _attribute(key: str, value: object) -> str:
    encoded = f'{{"stringValue":{_to_json(value)}}}' if isinstance(value, str) else _to_json(_value(value))
    return f'{{"key":{_to_json(key)},"value":{encoded}}}'


# Most of a call's attributes are those of the call before.
_usual_attribute = lru_cache(maxsize=1024, typed=True)(_attribute)


def _attributes(attributes: Mapping[str, object], keys: Iterable[str]) -> str:
    encoded = []
    for key in keys:
        value = attributes[key]
        # As keys of a cache, `(1,)` and `(True,)` would be one.
        is_plain = type(value) in (str, int, bool) or (type(value) is tuple and set(map(type, value)) == {str})
        encoded.append(_usual_attribute(key, value) if is_plain else _attribute(key, value))
    return f"[{','.join(encoded)}]"


def encode_resource(attributes: Mapping[str, object]) -> str:
    return f'{{"attributes":{_attributes(attributes, attributes)}}}'


def encode_span(span: ReadableSpan) -> str:
    """Events and the status's description are left out: that is where others put an error's message."""
    ids, parent = span.context, span.parent
    attributes = span.attributes or {}
    sent = [key for key in attributes if key.startswith(_SENT) or key in _SENT_LABELS]
    parent_id = f"{parent.span_id:016x}" if parent else ""
    return (
        f'{{"traceId":"{ids.trace_id:032x}","spanId":"{ids.span_id:016x}","parentSpanId":"{parent_id}",'
        f'"name":{_to_json(span.name)},"kind":{span.kind.value + 1},'
        f'"startTimeUnixNano":"{span.start_time}","endTimeUnixNano":"{span.end_time}",'
        f'"attributes":{_attributes(attributes, sent)},"status":{{"code":{span.status.status_code.value}}}}}'
    )


def request_body(spans: Iterable[EncodedSpan]) -> bytes:
    by_resource: dict[str, list[str]] = {}
    for resource, span in spans:
        by_resource.setdefault(resource, []).append(span)
    groups = (
        f'{{"resource":{resource},"scopeSpans":[{{"scope":{_SCOPE_JSON},"spans":[{",".join(group)}]}}]}}'
        for resource, group in by_resource.items()
    )
    return f'{{"resourceSpans":[{",".join(groups)}]}}'.encode()


def rejected_spans_in(reply: bytes) -> int:
    try:
        return int(json.loads(reply)["partialSuccess"]["rejectedSpans"])
    except (ValueError, LookupError, TypeError):
        # The status has said that the spans were taken.
        return 0
