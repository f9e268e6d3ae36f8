from functools import cache
from typing import Any

from agents import (
    Agent,
    GuardrailFunctionOutput,
    Model,
    ModelSettings,
    OpenAIChatCompletionsModel,
    OpenAIResponsesModel,
    RunContextWrapper,
    Runner,
    function_tool,
    input_guardrail,
)
from openai import AsyncOpenAI

from .shop import AGENT, AGENT_SCENARIOS, LITELLM_MODELS, MAX_TOKENS, STEP_LIMITS, Order, tool_for

# An unknown tool ends the run here, where other frameworks tell the model.
SCENARIOS = [*(name for name in AGENT_SCENARIOS if name != "unknown_tool"), "fatal_unknown_tool", "refusal"]


@input_guardrail(run_in_parallel=False)
def on_topic(context: RunContextWrapper[Any], agent: Agent[Any], prompt: object) -> GuardrailFunctionOutput:
    return GuardrailFunctionOutput(output_info=None, tripwire_triggered=True)


@cache
def model_for(api: str, retries: int) -> Model | str:
    if not api.startswith("openAi"):
        return f"litellm/{LITELLM_MODELS[api]}"
    model = OpenAIResponsesModel if api == "openAiResponses" else OpenAIChatCompletionsModel
    return model("gpt-test", AsyncOpenAI(max_retries=retries))


def agent_for(scenario: str, api: str) -> Agent[Any]:
    return Agent(
        name=AGENT,
        model=model_for(api, retries=1 if scenario == "retry_repairs" else 0),
        model_settings=ModelSettings(max_tokens=MAX_TOKENS),
        tools=[function_tool(tool_for(scenario.removeprefix("fatal_")), needs_approval=scenario == "waiting")],
        output_type=Order if scenario == "invalid_output" else None,
        input_guardrails=[on_topic] if scenario == "guardrail" else [],
    )


def run(scenario: str, prompt: str, api: str = "openAiResponses") -> None:
    Runner.run_sync(agent_for(scenario, api), prompt, max_turns=STEP_LIMITS.get(scenario, 10))


async def run_async(scenario: str, prompt: str, api: str = "openAiResponses") -> None:
    await Runner.run(agent_for(scenario, api), prompt, max_turns=STEP_LIMITS.get(scenario, 10))


async def stream(scenario: str, prompt: str, api: str = "openAiResponses") -> None:
    async for _ in Runner.run_streamed(agent_for(scenario, api), prompt).stream_events():
        pass
