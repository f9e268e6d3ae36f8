from functools import cache

import anthropic
import boto3
import openai
from google import genai

from . import FALLBACK, Given, Job, conversation

LOOK_UP = {"name": "look_up", "description": "Finds an order"}
SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}}

CLIENTS = {
    "openai": openai.OpenAI,
    "openai_responses": openai.OpenAI,
    "anthropic": anthropic.Anthropic,
    "anthropic_vertex": anthropic.AnthropicVertex,
    "anthropic_bedrock": anthropic.AnthropicBedrock,
    "gemini": genai.Client,
    "bedrock": lambda: boto3.client("bedrock-runtime"),
}

TOOLS = {
    "openai": {"type": "function", "function": {**LOOK_UP, "parameters": SCHEMA}},
    "openai_responses": {"type": "function", **LOOK_UP, "parameters": SCHEMA},
    "gemini": {"function_declarations": [{**LOOK_UP, "parameters_json_schema": SCHEMA}]},
    "bedrock": {"toolSpec": {**LOOK_UP, "inputSchema": {"json": SCHEMA}}},
}


@cache
def client_for(api: str) -> object:
    return CLIENTS[api]()


def given(job: Job) -> Given:
    api = job["api"]
    return {
        **conversation(job, "parts" if api == "gemini" else "content", api in ("gemini", "bedrock")),
        "client": client_for(api),
        "model": job["model"],
        "fallback_model": FALLBACK,
        "tools": [TOOLS.get(api, {**LOOK_UP, "input_schema": SCHEMA})],
    }
