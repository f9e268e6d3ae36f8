from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    ModelRetryMiddleware,
    PIIMiddleware,
)
from langchain.agents.structured_output import ProviderStrategy
from langchain_core.runnables import Runnable
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from .shop import AGENT, AGENT_SCENARIOS, MAX_TOKENS, STEP_LIMITS, Order, tool_for

SCENARIOS = [*AGENT_SCENARIOS, "refusal", "quiet_step_limit", "waiting_in_tool"]


@tool("look_up")
def ask_first(order: str) -> str:
    """Says where an order is."""
    return interrupt("May I look?")


def agent_for(scenario: str) -> Runnable[Any, Any]:
    middleware = {
        "retry_repairs": [ModelRetryMiddleware(initial_delay=0.01)],
        "quiet_step_limit": [ModelCallLimitMiddleware(run_limit=3)],
        "guardrail": [PIIMiddleware("order", detector="order", strategy="block")],
        "waiting": [HumanInTheLoopMiddleware({"look_up": True})],
    }
    agent = create_agent(
        ChatOpenAI(model="gpt-test", max_tokens=MAX_TOKENS, max_retries=0),
        [ask_first if scenario == "waiting_in_tool" else tool_for(scenario)],
        name=AGENT,
        middleware=middleware.get(scenario, []),
        response_format=ProviderStrategy(Order) if scenario == "invalid_output" else None,
        checkpointer=InMemorySaver(),
    )
    # The model and its tools are a step each.
    return agent.with_config(recursion_limit=2 * STEP_LIMITS.get(scenario, 25), configurable={"thread_id": "thread-1"})


def run(scenario: str, prompt: str) -> None:
    agent_for(scenario).invoke({"messages": [("user", prompt)]})


async def run_async(scenario: str, prompt: str) -> None:
    await agent_for(scenario).ainvoke({"messages": [("user", prompt)]})


async def stream(scenario: str, prompt: str) -> None:
    async for _ in agent_for(scenario).astream({"messages": [("user", prompt)]}, stream_mode="messages"):
        pass
