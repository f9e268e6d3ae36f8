"""`next_step` on what the real clients give and raise. Their transports answer from memory."""

import asyncio
import io
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import anthropic
import boto3
import httpx
import httpx2
import ollama
import openai
import pytest
from botocore.awsrequest import AWSResponse
from botocore.config import Config
from botocore.exceptions import EventStreamError
from google import genai
from urllib3 import HTTPResponse
from vectors import VECTORS, Vector, wire_body

from lastword import NextStep, next_step
from lastword._errors import retry_after_ms
from lastword._evidence import attributes_of
from lastword._reply import ModelReply

Call = Callable[[], object]

LOOPBACK = "http://127.0.0.1:9"


class Provider:
    """Answers every client with one vector's response."""

    def __init__(self) -> None:
        self.vector: Vector = {}
        http: Any = httpx2.Client(transport=httpx2.MockTransport(lambda _: httpx2.Response(**self.response())))
        gpt = openai.OpenAI(api_key="k", base_url=LOOPBACK, max_retries=0, http_client=http)
        claude = anthropic.Anthropic(api_key="k", base_url=LOOPBACK, max_retries=0, http_client=http)
        options = genai.types.HttpOptions(
            base_url=LOOPBACK,
            httpx_client=http,
            retry_options=genai.types.HttpRetryOptions(attempts=1, initial_delay=0.001, max_delay=0.001),
        )
        google = genai.Client(api_key="k", http_options=options)
        bedrock = boto3.client(
            "bedrock-runtime",
            "us-east-1",
            endpoint_url=LOOPBACK,
            aws_access_key_id="k",
            aws_secret_access_key="k",
            config=Config(retries={"total_max_attempts": 1}),
        )
        bedrock.meta.events.register("before-send", self.aws_response)
        local = ollama.Client(LOOPBACK, transport=httpx.MockTransport(lambda _: httpx.Response(**self.response())))
        self.calls: dict[str, Call] = {
            "openAiChat": lambda: gpt.chat.completions.create(model="m", messages=[]),
            "openAiCompletions": lambda: gpt.completions.create(model="m", prompt="Hi"),
            "openAiResponses": lambda: gpt.responses.create(model="m", input="Hi"),
            "anthropic": lambda: claude.messages.create(model="m", max_tokens=9, messages=[]),
            "gemini": lambda: google.models.generate_content(model="m", contents="Hi"),
            "geminiInteractions": lambda: google.interactions.create(model="m", input="Hi"),
            "bedrockConverse": lambda: bedrock.converse(modelId="m", messages=[]),
            "bedrockInvoke": lambda: bedrock.invoke_model(modelId="m", body="{}"),
            "ollamaChat": lambda: local.chat("m", []),
            "ollamaGenerate": lambda: local.generate("m", "Hi"),
        }

    def response(self) -> dict[str, Any]:
        sent = self.vector.get("rejection") or {"status": 200, "body": self.vector["reply"]}
        headers = {"content-type": "application/json", **sent.get("headers", {})}
        return {"status_code": sent["status"], "headers": headers, "content": wire_body({"rejection": sent})}

    def aws_response(self, **_: object) -> object:
        status, headers, content = self.response().values()
        return AWSResponse(LOOPBACK, status, headers, HTTPResponse(io.BytesIO(content), preload_content=False))

    def result_of(self, vector: Vector) -> Any:  # noqa: ANN401
        self.vector = vector
        try:
            return self.calls[vector["api"]]()
        except Exception as error:
            return error


@pytest.fixture(scope="module")
def provider() -> Provider:
    return Provider()


WHOLE = [vector for vector in VECTORS if "action" in vector and "events" not in vector]


@pytest.mark.parametrize("vector", [v for v in WHOLE if v["api"] != "bedrockInvoke"], ids=lambda v: v["name"])
def test_what_a_client_gives_or_raises(provider: Provider, vector: Vector) -> None:
    result, outcome = provider.result_of(vector), vector["outcome"]
    expected = NextStep(
        action=vector["action"],
        finish_raw=outcome.get("finish_raw"),
        error_kind=outcome.get("error_kind"),
        retryable=outcome.get("retryable", False),
        retry_after_ms=outcome.get("retry_after_ms"),
    )
    assert next_step(result) == expected
    if hasattr(result, "model_dump"):
        assert next_step(result.model_dump(warnings=False)) == expected


def test_what_is_still_to_be_read_is_left_unread(provider: Provider, caplog: pytest.LogCaptureFixture) -> None:
    invoked = provider.result_of(next(vector for vector in WHOLE if vector["api"] == "bedrockInvoke"))
    chunks = iter([{"id": "1"}])
    waiting = asyncio.sleep(0)
    assert [next_step(sent).action for sent in (invoked, chunks, waiting)] == ["failed"] * 3
    waiting.close()
    assert invoked["body"].read() and list(chunks)
    assert caplog.text.count("takes a whole reply") == 1


def test_a_pause_that_litellm_calls_a_cut_off() -> None:
    message = SimpleNamespace(content="Hi", tool_calls=None, provider_specific_fields={"stop_reason": "pause_turn"})
    reply = SimpleNamespace(choices=[SimpleNamespace(finish_reason="length", message=message)])
    assert next_step(reply) == NextStep("resume", "pause_turn")


class Hostile:
    def __getattribute__(self, name: str) -> object:
        raise RuntimeError(name)


def test_what_is_no_reply_has_failed() -> None:
    loop: Vector = {}
    loop["self"] = loop
    for sent in (None, "Hi", 7, [], {"hello": "world"}, object(), loop, Hostile()):
        assert next_step(sent) == NextStep("failed")


def caused(error: Exception, cause: Exception) -> Exception:
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "step"),
    [
        (openai.ContentFilterFinishReasonError(), NextStep("declined", error_kind="content_filter")),
        (ValueError("Could not parse response content as the length limit was reached"), NextStep("cut_off")),
        (httpx2.ReadTimeout(""), NextStep("failed", error_kind="timeout", retryable=True)),
        (ConnectionRefusedError(), NextStep("failed", error_kind="network", retryable=True)),
        (caused(RuntimeError(), httpx2.ReadError("")), NextStep("failed", error_kind="network", retryable=True)),
        (asyncio.CancelledError(), NextStep("failed", error_kind="cancelled")),
        (ValueError("room 404 is free"), NextStep("failed", error_kind="unknown")),
    ],
    ids=repr,
)
def test_errors_with_no_response(error: BaseException, step: NextStep) -> None:
    assert next_step(error) == step


def test_the_error_that_botocore_raises_in_a_stream_came_in_the_reply() -> None:
    error = EventStreamError({"Error": {"Code": "throttlingException", "Message": "SECRET"}}, "ConverseStream")
    assert attributes_of(ModelReply(), streamed=True, thrown=error) == {
        "lastword.evidence": ["stream_opened", "finished", "error_in_reply"],
        "lastword.error.names": ["throttlingException"],
        "error.type": "throttlingException",
    }


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after-ms": "1500.4", "retry-after": "9"}, 1500),
        ({"Retry-After": "0.25"}, 250),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
        ({"retry-after": "-1"}, None),
        ({}, None),
    ],
)
def test_the_wait_that_a_response_asks_for(headers: dict[str, str], wait: int | None) -> None:
    assert retry_after_ms(headers) == retry_after_ms(httpx2.Headers(headers)) == wait
