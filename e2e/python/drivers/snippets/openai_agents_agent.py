from agents import Agent, Runner, function_tool

from . import Given, Job, look_up

NAMED = {"name": "support", "instructions": "Help with orders."}


def given(job: Job) -> Given:
    return {
        **NAMED,
        "Agent": Agent,
        "Runner": Runner,
        "agent": Agent(**NAMED, model=job["model"], tools=[function_tool(look_up)]),
        "finish": lambda agent: Runner.run(agent, job["prompt"]),
    }
