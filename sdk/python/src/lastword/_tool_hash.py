"""Short codes that are equal for equal arguments or results, so that Lastword sees a tool loop without the text."""

import dataclasses
import enum
import hashlib
import itertools
import json
import os
import weakref
from contextlib import suppress

# It never leaves the process, so nobody can test a guess against a hash.
_KEY = os.urandom(32)

_PRINTED_IN_FULL = {"datetime", "decimal", "fractions", "ipaddress", "pathlib", "uuid"}

_serials: dict[int, int] = {}
_next_serial = itertools.count().__next__


def _as_data(value: object) -> object:
    """Nothing here uses a value up, or relies on a `repr` that may leave out what differs."""
    kind = type(value)
    if isinstance(value, (bytes, bytearray)):
        return [kind.__name__, hashlib.sha256(value).hexdigest()]
    if isinstance(value, (set, frozenset)):
        return [kind.__name__, sorted(map(_data_json, value))]
    if isinstance(value, enum.Enum):
        return [kind.__name__, value.name]
    if dataclasses.is_dataclass(value):
        return [kind.__name__, {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}]
    if hasattr(kind, "__pydantic_fields_set__"):
        return [kind.__name__, vars(value), getattr(value, "__pydantic_extra__", None)]
    if kind.__module__.partition(".")[0] in _PRINTED_IN_FULL:
        return [kind.__name__, str(value)]
    raise TypeError


def _as_data_or_identity(value: object) -> object:
    """A connection, or a method's `self`, equals only itself. Its address won't do: the next object may get it."""
    try:
        return _as_data(value)
    except TypeError:
        if id(value) not in _serials:
            weakref.finalize(value, _serials.pop, id(value), None)
            _serials[id(value)] = _next_serial()
        return ["object", os.getpid(), _serials[id(value)]]


_data_json = json.JSONEncoder(sort_keys=True, default=_as_data).encode
_arguments_json = json.JSONEncoder(sort_keys=True, default=_as_data_or_identity).encode


def _keyed(text: str) -> str:
    return hashlib.blake2b(text.encode(), key=_KEY, digest_size=12).hexdigest()


def arguments_hash(arguments: object) -> str | None:
    """JSON text, as OpenAI gives a tool's arguments, is hashed as the value that it spells."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    try:
        return _keyed(_arguments_json(arguments))
    except Exception:
        return None


def result_hash(result: object, earlier: str = "") -> str | None:
    """None for what cannot be compared. `earlier` is the hash of what a generator has yielded so far."""
    try:
        return _keyed(earlier + _data_json(result))
    except Exception:
        return None
