from google.adk.agents import LlmAgent
from google.adk.agents.run_config import RunConfig
from google.adk.apps import App
from google.adk.runners import InMemoryRunner
from google.genai import types

from . import Given, Job, look_up

NAMED = {"name": "support", "model": "gemini-2.5-flash"}
SESSION = {"user_id": "user", "session_id": "session"}


def runner_for(app: App | LlmAgent) -> InMemoryRunner:
    runner = InMemoryRunner(app=app) if isinstance(app, App) else InMemoryRunner(app)
    runner.auto_create_session = True
    return runner


def given(job: Job) -> Given:
    agent, message = LlmAgent(**NAMED, tools=[look_up]), types.UserContent(job["prompt"])

    async def finish(made: object) -> None:
        events = (
            runner_for(made).run_async(**SESSION, new_message=message) if isinstance(made, App | LlmAgent) else made
        )
        async for _ in events:
            pass

    runner = runner_for(agent)
    events = runner.run_async(**SESSION, new_message=message, run_config=RunConfig(max_llm_calls=2))
    own = {"agent": agent, "runner": runner, "message": message, "events": events, "finish": finish}
    return {**NAMED, **SESSION, **own, "LlmAgent": LlmAgent}
