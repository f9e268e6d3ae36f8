from typing import Any

import litellm

from .shop import CALL_SCENARIOS, LITELLM_MODELS, MAX_TOKENS

SCENARIOS = [*CALL_SCENARIOS, "refusal", "retry_repairs", "asked_for_tool"]


def request_for(scenario: str, prompt: str, api: str) -> dict[str, Any]:
    return {
        "model": LITELLM_MODELS[api],
        "messages": [{"role": "user", "content": prompt}],
        "max_tokens": MAX_TOKENS,
        **({"user": "user-7"} if api == "openAiChat" else {}),
        **({"num_retries": 1} if scenario == "retry_repairs" else {"max_retries": 0}),
    }


def run(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    litellm.completion(**request_for(scenario, prompt, api))


async def run_async(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    await litellm.acompletion(**request_for(scenario, prompt, api))


async def stream(scenario: str, prompt: str, api: str = "openAiChat") -> None:
    async for _ in await litellm.acompletion(**request_for(scenario, prompt, api), stream=True):
        pass


def stream_sync(scenario: str, prompt: str, api: str) -> None:
    for _ in litellm.completion(**request_for(scenario, prompt, api), stream=True):
        pass
