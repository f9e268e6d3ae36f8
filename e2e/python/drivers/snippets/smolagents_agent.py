import asyncio

from smolagents import CodeAgent, OpenAIModel, ToolCallingAgent, tool

from . import Given, Job, look_up


def given(job: Job) -> Given:
    model, tools = OpenAIModel(job["model"]), [tool(look_up)]
    return {
        "CodeAgent": CodeAgent,
        "model": model,
        "tools": tools,
        "agent": ToolCallingAgent(tools, model, max_steps=2),
        "task": job["prompt"],
        "finish": lambda agent: asyncio.to_thread(agent.run, job["prompt"]),
    }
