from typing import Any

from google.adk import Agent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.models import Gemini, LlmRequest, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool
from google.genai import types

from .shop import AGENT, AGENT_SCENARIOS, MAX_TOKENS, STEP_LIMITS, Order, tool_for

# ADK passes arguments of the wrong type on to the tool.
SCENARIOS = [*(name for name in AGENT_SCENARIOS if name != "bad_arguments"), "prompt_blocked"]


def on_topic(callback_context: CallbackContext, llm_request: LlmRequest) -> LlmResponse:
    return LlmResponse(content=types.ModelContent("I can only help with orders."))


def runner_for(scenario: str) -> InMemoryRunner:
    retries = types.HttpRetryOptions(attempts=2 if scenario == "retry_repairs" else 1, initial_delay=0.01, jitter=0.01)
    structured = scenario == "invalid_output"
    agent = Agent(
        name=AGENT,
        model=Gemini(model="gemini-test", retry_options=retries),
        generate_content_config=types.GenerateContentConfig(max_output_tokens=MAX_TOKENS),
        tools=[] if structured else [FunctionTool(tool_for(scenario), require_confirmation=scenario == "waiting")],
        output_schema=Order if structured else None,
        output_key="order" if structured else None,
        before_model_callback=on_topic if scenario == "guardrail" else None,
    )
    runner = InMemoryRunner(agent, app_name="shop")
    runner.auto_create_session = True
    return runner


def request_for(scenario: str, prompt: str) -> dict[str, Any]:
    mode = StreamingMode.SSE if scenario.startswith("streamed") else StreamingMode.NONE
    return {
        "user_id": "user-7",
        "session_id": "session-1",
        "new_message": types.UserContent(prompt),
        "run_config": RunConfig(max_llm_calls=STEP_LIMITS.get(scenario, 50), streaming_mode=mode),
    }


def run(scenario: str, prompt: str) -> None:
    list(runner_for(scenario).run(**request_for(scenario, prompt)))


async def run_async(scenario: str, prompt: str) -> None:
    async for _ in runner_for(scenario).run_async(**request_for(scenario, prompt)):
        pass


stream = run_async
