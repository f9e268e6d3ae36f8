"""Every way to make a call with a provider's own client. Each gives a reply, or a stream of chunks."""

import json
import os
import ssl
from collections.abc import AsyncIterator, Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import anthropic
import boto3
import botocore.config
import httpx
import openai
import requests
from google import genai

URL = os.environ["PROVIDER_URL"]
ACCESS = {"base_url": URL, "api_key": "unused"}
# Each client would otherwise load the system's certificates for itself.
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@dataclass
class Ask:
    prompt: str
    retries: int
    timeout: float

    @property
    def messages(self) -> dict[str, Any]:
        return {"model": "test", "max_tokens": 64, "messages": [{"role": "user", "content": self.prompt}]}

    @property
    def input(self) -> dict[str, Any]:
        return {"model": "test", "input": self.prompt}

    @property
    def interaction(self) -> dict[str, Any]:
        return {**self.input, "generation_config": {"max_output_tokens": 64}}

    @property
    def contents(self) -> dict[str, Any]:
        return {"model": "test", "contents": self.prompt}

    @property
    def converse(self) -> dict[str, Any]:
        return {"modelId": "test", "messages": [{"role": "user", "content": [{"text": self.prompt}]}]}

    @property
    def invoke(self) -> dict[str, Any]:
        return {"modelId": "anthropic.claude-test", "body": json.dumps(self.messages)}


def stainless(client: Any) -> Callable[[Ask], Any]:
    return lambda ask: client.with_options(max_retries=ask.retries, timeout=ask.timeout)


AWS_KEYS = {"aws_access_key": "unused", "aws_secret_key": "unused", "aws_region": "us-east-1"}

gpt = stainless(openai.OpenAI(**ACCESS))
gpt_on_httpx = stainless(openai.OpenAI(**ACCESS, http_client=httpx.Client(verify=NO_TLS)))
azure = stainless(openai.AzureOpenAI(azure_endpoint=URL, api_key="unused", api_version="2024-10-21"))
async_gpt = stainless(openai.AsyncOpenAI(**ACCESS))
async_gpt_on_aiohttp = stainless(openai.AsyncOpenAI(**ACCESS, http_client=openai.DefaultAioHttpClient()))
claude = stainless(anthropic.Anthropic(**ACCESS))
async_claude = stainless(anthropic.AsyncAnthropic(**ACCESS))
claude_on_bedrock = stainless(anthropic.AnthropicBedrock(base_url=URL, **AWS_KEYS))


@cache
def gemini_client(retries: int, timeout: float, route: str) -> genai.Client:
    options = {
        "base_url": URL,
        "timeout": int(timeout * 1000),
        "retry_options": {"attempts": retries + 1, "initial_delay": 0.01, "jitter": 0.01},
        "client_args": {"verify": NO_TLS},
        "async_client_args": {"verify": NO_TLS, "ssl": NO_TLS},
    }
    if route == "httpx":
        options["httpx_async_client"] = httpx.AsyncClient(verify=NO_TLS)
    client = genai.Client(api_key="unused", http_options=options)
    if route == "requests":
        # As with a client certificate on Vertex, but with no Google account to sign in to.
        session = requests.Session()
        session._is_mtls = False
        client._api_client._authorized_session = session
        client._api_client._use_google_auth_sync = lambda: True
    return client


def gemini(ask: Ask, route: str = "default") -> genai.Client:
    return gemini_client(ask.retries, ask.timeout, route)


@cache
def bedrock_client(retries: int, timeout: float) -> Any:
    config = botocore.config.Config(read_timeout=timeout, retries={"mode": "standard", "max_attempts": retries})
    keys = {"aws_access_key_id": "unused", "aws_secret_access_key": "unused"}
    return boto3.client("bedrock-runtime", "us-east-1", endpoint_url=URL, config=config, **keys)


def bedrock(ask: Ask) -> Any:
    return bedrock_client(ask.retries, ask.timeout)


def helper(manager: Any) -> Iterator[object]:
    with manager as stream:
        yield from stream


async def async_helper(manager: Any) -> AsyncIterator[object]:
    async def events() -> AsyncIterator[object]:
        async with manager as stream:
            async for event in stream:
                yield event

    return events()


DRIVERS: dict[str, Callable[[Ask], Any]] = {
    "chat": lambda ask: gpt(ask).chat.completions.create(**ask.messages),
    "chat-parse": lambda ask: gpt(ask).chat.completions.parse(**ask.messages),
    "chat-azure": lambda ask: azure(ask).chat.completions.create(**ask.messages),
    "chat-stream": lambda ask: gpt(ask).chat.completions.create(**ask.messages, stream=True),
    "chat-httpx-stream": lambda ask: gpt_on_httpx(ask).chat.completions.create(**ask.messages, stream=True),
    "chat-helper": lambda ask: helper(gpt(ask).chat.completions.stream(**ask.messages)),
    "async-chat": lambda ask: async_gpt(ask).chat.completions.create(**ask.messages),
    "async-chat-stream": lambda ask: async_gpt(ask).chat.completions.create(**ask.messages, stream=True),
    "async-chat-aiohttp-stream": lambda ask: async_gpt_on_aiohttp(ask).chat.completions.create(
        **ask.messages, stream=True
    ),
    "responses": lambda ask: gpt(ask).responses.create(**ask.input),
    "responses-stream": lambda ask: gpt(ask).responses.create(**ask.input, stream=True),
    "async-responses": lambda ask: async_gpt(ask).responses.create(**ask.input),
    "async-responses-helper": lambda ask: async_helper(async_gpt(ask).responses.stream(**ask.input)),
    "anthropic": lambda ask: claude(ask).messages.create(**ask.messages),
    "anthropic-beta": lambda ask: claude(ask).beta.messages.create(**ask.messages),
    "anthropic-stream": lambda ask: claude(ask).messages.create(**ask.messages, stream=True),
    "anthropic-helper": lambda ask: helper(claude(ask).messages.stream(**ask.messages)),
    "async-anthropic": lambda ask: async_claude(ask).messages.create(**ask.messages),
    "async-anthropic-stream": lambda ask: async_claude(ask).messages.create(**ask.messages, stream=True),
    "async-anthropic-helper": lambda ask: async_helper(async_claude(ask).messages.stream(**ask.messages)),
    "gemini": lambda ask: gemini(ask).models.generate_content(**ask.contents),
    "gemini-chat": lambda ask: gemini(ask).chats.create(model="test").send_message(ask.prompt),
    "gemini-stream": lambda ask: gemini(ask).models.generate_content_stream(**ask.contents),
    "gemini-requests": lambda ask: gemini(ask, "requests").models.generate_content(**ask.contents),
    "gemini-requests-stream": lambda ask: gemini(ask, "requests").models.generate_content_stream(**ask.contents),
    "async-gemini": lambda ask: gemini(ask).aio.models.generate_content(**ask.contents),
    "async-gemini-stream": lambda ask: gemini(ask).aio.models.generate_content_stream(**ask.contents),
    "async-gemini-httpx-stream": lambda ask: gemini(ask, "httpx").aio.models.generate_content_stream(**ask.contents),
    "interactions": lambda ask: gemini(ask).interactions.create(**ask.interaction),
    "interactions-stream": lambda ask: gemini(ask).interactions.create(**ask.interaction, stream=True),
    "async-interactions": lambda ask: gemini(ask).aio.interactions.create(**ask.interaction),
    "async-interactions-stream": lambda ask: gemini(ask).aio.interactions.create(**ask.interaction, stream=True),
    "converse": lambda ask: bedrock(ask).converse(**ask.converse),
    "converse-stream": lambda ask: bedrock(ask).converse_stream(**ask.converse)["stream"],
    "invoke": lambda ask: json.load(bedrock(ask).invoke_model(**ask.invoke)["body"]),
    "invoke-stream": lambda ask: bedrock(ask).invoke_model_with_response_stream(**ask.invoke)["body"],
    "invoke-anthropic-stream": lambda ask: claude_on_bedrock(ask).messages.create(**ask.messages, stream=True),
}
