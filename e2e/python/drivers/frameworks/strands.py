from typing import Any

from strands import Agent, ModelRetryStrategy, tool
from strands.hooks import BeforeInvocationEvent, BeforeToolCallEvent
from strands.models.openai import OpenAIModel
from strands.multiagent import GraphBuilder
from strands.multiagent.graph import Graph

from .shop import AGENT, AGENT_SCENARIOS, MAX_TOKENS, STEP_LIMITS, Order, tool_for

GRAPH_SCENARIOS = ["graph_of_agents", "graph_limit"]
SCENARIOS = [*AGENT_SCENARIOS, *GRAPH_SCENARIOS, "refusal", "structured"]


def on_topic(event: BeforeInvocationEvent) -> None:
    event.cancel = "I can only help with orders."


def ask_first(event: BeforeToolCallEvent) -> None:
    event.interrupt("approval", reason="May I look?")


def agent_for(scenario: str) -> Agent:
    attempts = 2 if scenario == "retry_repairs" else 1
    agent = Agent(
        OpenAIModel(model_id="gpt-test", params={"max_tokens": MAX_TOKENS}, client_args={"max_retries": 0}),
        name=AGENT,
        tools=[] if scenario == "structured" else [tool(tool_for(scenario))],
        retry_strategy=ModelRetryStrategy(max_attempts=attempts, initial_delay=0),
        callback_handler=None,
    )
    if scenario == "guardrail":
        agent.hooks.add_callback(BeforeInvocationEvent, on_topic)
    if scenario == "waiting":
        agent.hooks.add_callback(BeforeToolCallEvent, ask_first)
    return agent


def graph_for(scenario: str) -> Graph:
    builder = GraphBuilder()
    for node in ("draft", "review"):
        builder.add_node(agent_for(scenario), node)
    builder.add_edge("draft", "review")
    if scenario == "graph_limit":
        builder.add_edge("review", "draft")
    return builder.set_entry_point("draft").set_max_node_executions(4).build()


def options_for(scenario: str) -> dict[str, Any]:
    # The output tool takes its model's name.
    outputs = {"invalid_output": Order, "structured": type("look_up", (Order,), {})}
    return {"limits": {"turns": STEP_LIMITS.get(scenario, 20)}, "structured_output_model": outputs.get(scenario)}


def run(scenario: str, prompt: str) -> None:
    if scenario in GRAPH_SCENARIOS:
        graph_for(scenario)(prompt)
    else:
        agent_for(scenario)(prompt, **options_for(scenario))


async def run_async(scenario: str, prompt: str) -> None:
    if scenario in GRAPH_SCENARIOS:
        await graph_for(scenario).invoke_async(prompt)
    else:
        await agent_for(scenario).invoke_async(prompt, **options_for(scenario))


async def stream(scenario: str, prompt: str) -> None:
    async for _ in agent_for(scenario).stream_async(prompt):
        pass
