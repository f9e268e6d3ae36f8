"""The application that every driver builds. The stand-in always asks for `look_up`, with a text as its `order`."""

import itertools
from collections.abc import Callable

from pydantic import BaseModel

AGENT = "support"
MAX_TOKENS = 64

CALL_SCENARIOS = [
    "answered",
    "cut_off",
    "blocked",
    "empty",
    "failed",
    "cancelled",
    "streamed_answered",
    "streamed_cut_off",
]
AGENT_SCENARIOS = [
    *CALL_SCENARIOS,
    "used_tool",
    "retry_repairs",
    "step_limit",
    "loop_to_limit",
    "tool_loop",
    "polling",
    "unknown_tool",
    "bad_arguments",
    "invalid_output",
    "guardrail",
    "waiting",
]
STEP_LIMITS = {"step_limit": 3, "loop_to_limit": 6}


class Order(BaseModel):
    order: str


def tool_for(scenario: str) -> Callable[..., str]:
    polls = itertools.count(1)

    def look_up(order: str) -> str:
        """Says where an order is."""
        return f"{next(polls)} of 6 parcels packed" if scenario == "polling" else "In the warehouse"

    def look_up_by_number(order: int) -> str:
        """Says where an order is."""
        return "In the warehouse"

    def refund(order: str) -> str:
        """Pays an order back."""
        return "Refunded"

    look_up_by_number.__name__ = "look_up"
    return {"unknown_tool": refund, "bad_arguments": look_up_by_number}.get(scenario, look_up)
