"""The application that every driver builds. The stand-in always asks for `look_up`, with a text as its `order`."""

import itertools
from collections.abc import Callable
from contextvars import ContextVar

from pydantic import BaseModel

AGENT = "support"
MAX_TOKENS = 64
BEDROCK_MODEL = "anthropic.claude-sonnet-4-5-20250929-v1:0"
LITELLM_MODELS = {
    "openAiChat": "openai/gpt-test",
    # For a model that it does not know, LiteLLM only pretends to stream.
    "openAiResponses": "openai/responses/gpt-4o",
    "anthropic": "anthropic/claude-test",
    "gemini": "gemini/gemini-2.5-flash",
    "bedrockConverse": f"bedrock/converse/{BEDROCK_MODEL}",
    "bedrockInvoke": f"bedrock/invoke/{BEDROCK_MODEL}",
}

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
Tool = Callable[..., str]
TOOL_DECORATOR: ContextVar[Callable[[Tool], Tool]] = ContextVar("tool_decorator", default=lambda tool: tool)


class Order(BaseModel):
    order: str


def tool_for(scenario: str) -> Tool:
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
    tool = {"unknown_tool": refund, "bad_arguments": look_up_by_number}.get(scenario, look_up)
    return TOOL_DECORATOR.get()(tool)
