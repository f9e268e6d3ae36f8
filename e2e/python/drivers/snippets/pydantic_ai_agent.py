from pydantic_ai import Agent, UsageLimits

from . import Given, Job, look_up


def given(job: Job) -> Given:
    model = f"openai-chat:{job['model']}"
    return {
        "Agent": Agent,
        "model": model,
        "tools": [look_up],
        "agent": Agent(model, tools=[look_up]),
        "limits": UsageLimits(request_limit=2),
        "finish": lambda agent: agent.run(job["prompt"]),
    }
