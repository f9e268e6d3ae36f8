"""Records how every model call ended, for Lastword. Everything exported here is a promise to applications."""

from ._context import context
from ._losses import dropped_spans
from ._setup import flush, setup
from ._version import __version__

__all__ = [
    "__version__",
    "context",
    "dropped_spans",
    "flush",
    "setup",
]
