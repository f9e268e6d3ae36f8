"""Reads parsed JSON, in which any field may be missing or of the wrong type."""

import json
import math
import re
from typing import Any, TypeGuard

Json = dict[str, Any]

_SHORT_CODE = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_MAX_COUNT = 2**31 - 1


def is_short_code(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and _SHORT_CODE.fullmatch(value) is not None


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects_in(value: object) -> list[Json]:
    if isinstance(value, list):
        return [item for item in value if isinstance(item, dict)]
    return [value] if isinstance(value, dict) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_number(value: object) -> float | None:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return float(value) if type(value) is int and abs(value) <= _MAX_COUNT else None


def as_count(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and 0 <= value <= _MAX_COUNT else None


def total(*counts: object) -> int | None:
    """Adds the counts that are present, or gives None if none is."""
    present = [count for count in map(as_count, counts) if count is not None]
    return sum(present) if present else None


def first(source: Json, *keys: str) -> object:
    """The value of the first of these keys that has one."""
    for key in keys:
        if (value := source.get(key)) is not None:
            return value
    return None


def parsed(value: object) -> object:
    """JSON text as a value, or None if it is not JSON. Anything but text is given back."""
    if not isinstance(value, (str, bytes, bytearray)):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return None
