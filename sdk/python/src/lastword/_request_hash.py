"""A code that is equal for equal requests, which is how Lastword sees that one was sent again unchanged."""

import hashlib
import marshal
import os
from collections import OrderedDict

_MAX_TRACES = 1_000
# It never leaves the process, so nobody can test a guess at a prompt against its hash.
_KEY = os.urandom(32)
# The last version that writes a value the same whether or not its parts are shared.
_MARSHAL_VERSION = 2

_troubled_traces: OrderedDict[int, None] = OrderedDict()


def request_hash(prompt: list[object], trace_id: int, ended_badly: bool) -> str | None:
    """It matters only from a bad ending on, so calls in a healthy trace don't pay for the length of their prompt."""
    if ended_badly:
        _troubled_traces[trace_id] = None
        if len(_troubled_traces) > _MAX_TRACES:
            _troubled_traces.popitem(last=False)
    elif trace_id not in _troubled_traces:
        return None
    # The prompt is parsed JSON. Writing it as JSON again would take several times longer than hashing it.
    return hashlib.sha256(_KEY + marshal.dumps(prompt, _MARSHAL_VERSION)).hexdigest()[:24]
