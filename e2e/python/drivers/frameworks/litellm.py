from typing import Any

import litellm

from .shop import CALL_SCENARIOS, MAX_TOKENS

SCENARIOS = [*CALL_SCENARIOS, "refusal", "retry_repairs", "asked_for_tool"]


def request_for(scenario: str, prompt: str) -> dict[str, Any]:
    return {
        "model": "openai/gpt-test",
        "messages": [{"role": "user", "content": prompt}],
        "max_tokens": MAX_TOKENS,
        "user": "user-7",
        **({"num_retries": 1} if scenario == "retry_repairs" else {"max_retries": 0}),
    }


def run(scenario: str, prompt: str) -> None:
    litellm.completion(**request_for(scenario, prompt))


async def run_async(scenario: str, prompt: str) -> None:
    await litellm.acompletion(**request_for(scenario, prompt))


async def stream(scenario: str, prompt: str) -> None:
    async for _ in await litellm.acompletion(**request_for(scenario, prompt), stream=True):
        pass
