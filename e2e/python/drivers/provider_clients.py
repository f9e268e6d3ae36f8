"""Makes the calls listed in CASES with the providers' own clients, each under a span with the case's name."""

import json
import os
import urllib.request
from contextlib import suppress

import anthropic
import httpx2
import openai
from frameworks.clients import APIS, URL
from opentelemetry import trace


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
