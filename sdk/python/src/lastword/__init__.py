"""Records how every model call ended, for Lastword. Everything exported here is a promise to applications."""

from ._losses import dropped_spans
from ._next_step import Action, NextStep, next_step
from ._setup import flush, setup
from ._steps import ToolUse, agent, context, record_guardrail_block, set_ending, tool
from ._tables import Ending
from ._version import __version__

__all__ = [
    "Action",
    "Ending",
    "NextStep",
    "ToolUse",
    "__version__",
    "agent",
    "context",
    "dropped_spans",
    "flush",
    "next_step",
    "record_guardrail_block",
    "set_ending",
    "setup",
    "tool",
]
