from functools import cache
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ModelCallLimitMiddleware,
    ModelRetryMiddleware,
    PIIMiddleware,
)
from langchain.agents.structured_output import ProviderStrategy
from langchain.chat_models import BaseChatModel, init_chat_model
from langchain_core.runnables import Runnable
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from .shop import AGENT, AGENT_SCENARIOS, BEDROCK_MODEL, MAX_TOKENS, STEP_LIMITS, TOOL_DECORATOR, Order, tool_for

SCENARIOS = [*AGENT_SCENARIOS, "refusal", "quiet_step_limit", "waiting_in_tool"]
MODELS: dict[str, dict[str, Any]] = {
    "openAiChat": {"model": "openai:gpt-test", "max_retries": 0},
    "openAiResponses": {"model": "openai:gpt-test", "max_retries": 0, "use_responses_api": True},
    "anthropic": {"model": "anthropic:claude-test", "max_retries": 0},
    "gemini": {"model": "google_genai:gemini-test", "max_retries": 1},
    "bedrockConverse": {"model": f"bedrock_converse:{BEDROCK_MODEL}"},
    "bedrockInvoke": {"model": f"bedrock:{BEDROCK_MODEL}"},
}


@cache
def model_for(api: str) -> BaseChatModel:
    return init_chat_model(**MODELS[api], max_tokens=MAX_TOKENS)


def ask_first(order: str) -> str:
    """Says where an order is."""
    return interrupt("May I look?")


def agent_for(scenario: str, api: str) -> Runnable[Any, Any]:
    middleware = {
        "retry_repairs": [ModelRetryMiddleware(initial_delay=0.01)],
        "quiet_step_limit": [ModelCallLimitMiddleware(run_limit=3)],
        "guardrail": [PIIMiddleware("order", detector="order", strategy="block")],
        "waiting": [HumanInTheLoopMiddleware({"look_up": True})],
    }
    agent = create_agent(
        model_for(api),
        [tool("look_up")(TOOL_DECORATOR.get()(ask_first)) if scenario == "waiting_in_tool" else tool_for(scenario)],
        name=AGENT,
        middleware=middleware.get(scenario, []),
        response_format=ProviderStrategy(Order) if scenario == "invalid_output" else None,
        checkpointer=InMemorySaver(),
    )
    # The model and its tools are a step each.
    return agent.with_config(recursion_limit=2 * STEP_LIMITS.get(scenario, 25), configurable={"thread_id": "thread-1"})


def run(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    agent_for(scenario, api).invoke({"messages": [("user", prompt)]})


async def run_async(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    await agent_for(scenario, api).ainvoke({"messages": [("user", prompt)]})


async def ask_model(scenario: str, prompt: str, api: str) -> None:
    await model_for(api).ainvoke(prompt)


async def stream(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    async for _ in agent_for(scenario, api).astream({"messages": [("user", prompt)]}, stream_mode="messages"):
        pass


def stream_sync(scenario: str, prompt: str, api: str) -> None:
    for _ in agent_for(scenario, api).stream({"messages": [("user", prompt)]}, stream_mode="messages"):
        pass
