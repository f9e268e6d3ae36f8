import asyncio

from crewai import Agent, Task
from crewai.tools import tool

from . import Given, Job, look_up

NAMED = {"role": "Support", "goal": "Help with orders", "backstory": "Knows the shop"}


def given(job: Job) -> Given:
    async def finish(made: Agent | Task) -> None:
        task = made
        if isinstance(made, Agent):
            task = Task(description=job["prompt"], expected_output="Its state", agent=made, tools=[tool(look_up)])
        await asyncio.to_thread(task.execute_sync)

    return {
        **NAMED,
        "Agent": Agent,
        "Task": Task,
        "agent": Agent(**NAMED),
        "description": job["prompt"],
        "expected": "Its state",
        "has_evidence": lambda text: "shipped" in text,
        "finish": finish,
    }
