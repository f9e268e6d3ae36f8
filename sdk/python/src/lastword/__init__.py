"""Records how every model call ended, for Lastword. Everything exported here is a promise to applications."""

from ._losses import dropped_spans
from ._setup import flush, setup
from ._steps import ToolUse, agent, context, record_guardrail_block, set_ending, tool
from ._tables import Ending
from ._version import __version__

__all__ = [
    "Ending",
    "ToolUse",
    "__version__",
    "agent",
    "context",
    "dropped_spans",
    "flush",
    "record_guardrail_block",
    "set_ending",
    "setup",
    "tool",
]
