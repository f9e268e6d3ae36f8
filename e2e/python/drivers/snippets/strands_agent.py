from strands import Agent, tool
from strands.models.openai import OpenAIModel

from . import Given, Job, look_up


def given(job: Job) -> Given:
    return {"agent": Agent(OpenAIModel(model_id=job["model"]), tools=[tool(look_up)]), "limits": {"turns": 2}}
