from claude_agent_sdk import ClaudeAgentOptions, query

from . import Answer, Given, Job


def given(job: Job) -> Given:
    async def finish(made: object) -> None:
        async for _ in query(prompt=job["prompt"], options=made) if isinstance(made, ClaudeAgentOptions) else made:
            pass

    return {
        "query": query,
        "ClaudeAgentOptions": ClaudeAgentOptions,
        "options": ClaudeAgentOptions(max_turns=2),
        "schema": Answer.model_json_schema(),
        "finish": finish,
    }
