"""Turns a client's reply object back into the JSON that it was made from."""

import re
from collections.abc import Mapping
from enum import Enum

# No reader looks deeper than this, and an object may hold itself.
_MAX_DEPTH = 8
# The application's own data, which may be large or of any type.
_UNREAD = frozenset({"parsed", "output_parsed", "parsed_output", "automatic_function_calling_history", "logprobs"})
_LATER_WORD = re.compile(r"_([a-z])")


def plain(value: object, depth: int = _MAX_DEPTH) -> object:
    """Reads fields and calls nothing: `model_dump` warns of any value that the client's version does not know."""
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, (str, int, float, bytes)):
        return value
    if depth == 0:
        return None
    if isinstance(value, (list, tuple)):
        return [plain(item, depth - 1) for item in value]
    if not isinstance(value, Mapping):
        value = {**getattr(value, "__dict__", {}), **(getattr(value, "__pydantic_extra__", None) or {})}
    return {
        key: plain(item, depth - 1)
        for key, item in value.items()
        if isinstance(key, str) and key not in _UNREAD and not key.startswith("_")
    }


def camel_cased(value: object) -> object:
    """Google's client renames every field of `generateContent` for Python."""
    if isinstance(value, list):
        return [camel_cased(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {_LATER_WORD.sub(lambda found: found[1].upper(), key): camel_cased(item) for key, item in value.items()}
