from typing import Any

from openai import AsyncOpenAI
from pydantic_ai import Agent, DeferredToolRequests, NativeOutput, Tool, ToolOutput, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from .shop import AGENT, AGENT_SCENARIOS, MAX_TOKENS, STEP_LIMITS, Order, tool_for

SCENARIOS = [
    *(name for name in AGENT_SCENARIOS if name != "guardrail"),
    "refusal",
    "structured",
    "output_repaired",
    "cut_off_in_tool_call",
]
AS_TOOL = ToolOutput(Order, name="look_up")
OUTPUTS = {
    "invalid_output": NativeOutput(Order),
    "structured": AS_TOOL,
    "output_repaired": AS_TOOL,
    "waiting": [str, DeferredToolRequests],
}


def agent_for(scenario: str) -> Agent[None, Any]:
    client = AsyncOpenAI(max_retries=1 if scenario == "retry_repairs" else 0)
    output = OUTPUTS.get(scenario, str)
    return Agent(
        OpenAIChatModel("gpt-test", provider=OpenAIProvider(openai_client=client)),
        name=AGENT,
        model_settings={"max_tokens": MAX_TOKENS},
        tools=[] if output is AS_TOOL else [Tool(tool_for(scenario), requires_approval=scenario == "waiting")],
        output_type=output,
    )


def limits_for(scenario: str) -> UsageLimits:
    return UsageLimits(request_limit=STEP_LIMITS.get(scenario, 50))


def run(scenario: str, prompt: str) -> None:
    agent_for(scenario).run_sync(prompt, usage_limits=limits_for(scenario))


async def run_async(scenario: str, prompt: str) -> None:
    await agent_for(scenario).run(prompt, usage_limits=limits_for(scenario))


async def stream(scenario: str, prompt: str) -> None:
    async with agent_for(scenario).run_stream(prompt) as result:
        await result.get_output()
