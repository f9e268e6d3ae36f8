"""Makes the calls listed in CASES with the providers' own clients, each under a span with the case's name."""

import json
import os
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anthropic
import httpx2
import openai
from opentelemetry import trace

URL = os.environ["PROVIDER_URL"]
gpt = openai.OpenAI(base_url=URL, api_key="unused", max_retries=0)
claude = anthropic.Anthropic(base_url=URL, api_key="unused", max_retries=0)

APIS: dict[str, Callable[[str, bool], Any]] = {
    "chat": lambda prompt, stream: gpt.chat.completions.create(
        model="gpt-test", messages=[{"role": "user", "content": prompt}], stream=stream
    ),
    "responses": lambda prompt, stream: gpt.responses.create(model="gpt-test", input=prompt, stream=stream),
    "anthropic": lambda prompt, stream: claude.messages.create(
        model="claude-test", max_tokens=64, messages=[{"role": "user", "content": prompt}], stream=stream
    ),
}


def ask(name: str, api: str, way: str, prompt: str) -> None:
    reply = APIS[api](prompt, way != "plain")
    if way == "plain":
        return
    with reply:
        for index, _ in enumerate(reply):
            if way == "left":
                break
            if way == "broken" and index == 0:
                urllib.request.urlopen(f"{URL}/reset/{name}").close()


for case in json.loads(os.environ["CASES"]):
    with (
        trace.get_tracer("driver").start_as_current_span(case["name"]),
        suppress(openai.APIError, anthropic.APIError, httpx2.TransportError),
    ):
        ask(**case)
