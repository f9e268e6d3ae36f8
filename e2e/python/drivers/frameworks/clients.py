"""The providers' own clients, with no framework."""

import os
from collections.abc import Callable
from typing import Any

import anthropic
import openai

from .shop import CALL_SCENARIOS

SCENARIOS = CALL_SCENARIOS
URL = os.environ["PROVIDER_URL"]
gpt = openai.OpenAI(base_url=URL, api_key="unused", max_retries=0)
claude = anthropic.Anthropic(base_url=URL, api_key="unused", max_retries=0)

APIS: dict[str, Callable[[str, bool], Any]] = {
    "openAiChat": lambda prompt, stream: gpt.chat.completions.create(
        model="gpt-test", messages=[{"role": "user", "content": prompt}], stream=stream
    ),
    "openAiResponses": lambda prompt, stream: gpt.responses.create(model="gpt-test", input=prompt, stream=stream),
    "anthropic": lambda prompt, stream: claude.messages.create(
        model="claude-test", max_tokens=64, messages=[{"role": "user", "content": prompt}], stream=stream
    ),
}


def run(scenario: str, prompt: str, api: str) -> None:
    APIS[api](prompt, False)


def stream_sync(scenario: str, prompt: str, api: str) -> None:
    for _ in APIS[api](prompt, True):
        pass
