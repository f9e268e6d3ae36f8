from functools import cache
from typing import Any

from pydantic_ai import Agent, DeferredToolRequests, NativeOutput, Tool, ToolOutput, UsageLimits
from pydantic_ai.models import Model, infer_model

from .shop import AGENT, AGENT_SCENARIOS, BEDROCK_MODEL, MAX_TOKENS, STEP_LIMITS, Order, tool_for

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
MODELS = {
    "openAiChat": "openai-chat:gpt-test",
    "openAiResponses": "openai-responses:gpt-test",
    "anthropic": "anthropic:claude-test",
    "gemini": "google:gemini-test",
    "bedrockConverse": f"bedrock:{BEDROCK_MODEL}",
}


@cache
def model_for(api: str, retries: int) -> Model:
    model: Any = infer_model(MODELS[api])
    if hasattr(model.client, "max_retries"):
        model.client.max_retries = retries
    return model


def agent_for(scenario: str, api: str) -> Agent[None, Any]:
    output = OUTPUTS.get(scenario, str)
    return Agent(
        model_for(api, retries=1 if scenario == "retry_repairs" else 0),
        name=AGENT,
        model_settings={"max_tokens": MAX_TOKENS},
        tools=[] if output is AS_TOOL else [Tool(tool_for(scenario), requires_approval=scenario == "waiting")],
        output_type=output,
    )


def limits_for(scenario: str) -> UsageLimits:
    return UsageLimits(request_limit=STEP_LIMITS.get(scenario, 50))


def run(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    agent_for(scenario, api).run_sync(prompt, usage_limits=limits_for(scenario))


async def run_async(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    await agent_for(scenario, api).run(prompt, usage_limits=limits_for(scenario))


async def stream(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    async with agent_for(scenario, api).run_stream(prompt) as result:
        await result.get_output()
