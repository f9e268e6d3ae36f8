"""Times the real clients as they answer from memory. Each line of input names a case, and gets one round's time."""

import asyncio
import io
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

import anthropic
import boto3
import botocore.awsrequest
import httpx2
import openai
import urllib3
from google import genai

import lastword

CALLS_A_ROUND = 100
REPLIES = {name: body.encode() for name, body in json.loads(Path(sys.argv[1]).read_text()).items()}
ACCESS = {"base_url": "http://127.0.0.1", "api_key": "unused"}
WORDS = "word " * 200

Round = Callable[[], object]


def replying(name: str) -> httpx2.MockTransport:
    headers = {"content-type": "text/event-stream" if name == "stream" else "application/json"}
    # A stream's events come one to a read, as they do from a model.
    reads = [event + b"\n\n" for event in REPLIES[name].split(b"\n\n") if event]

    class Body(httpx2.SyncByteStream, httpx2.AsyncByteStream):
        def __iter__(self) -> object:
            yield from reads

        async def __aiter__(self) -> object:
            for data in reads:
                yield data

    return httpx2.MockTransport(lambda _: httpx2.Response(200, headers=headers, stream=Body()))


def ask(kilobytes: int = 2) -> dict[str, object]:
    return {"model": "test", "max_tokens": 64, "messages": [{"role": "user", "content": WORDS}] * kilobytes}


def repeated(call: Callable[[], object]) -> Round:
    def run() -> None:
        for _ in range(CALLS_A_ROUND):
            call()

    return run


def gpt(reply: str) -> openai.OpenAI:
    return openai.OpenAI(**ACCESS, http_client=httpx2.Client(transport=replying(reply)))


def chat(reply: str, kilobytes: int = 2) -> Round:
    client = gpt(reply)
    # The client checks `messages` part by part, which for a long prompt would drown what is measured.
    return repeated(lambda: client.chat.completions.create(model="test", messages=[], extra_body=ask(kilobytes)))


def chat_async() -> Round:
    client = openai.AsyncOpenAI(**ACCESS, http_client=httpx2.AsyncClient(transport=replying("chat")))

    async def run() -> None:
        for _ in range(CALLS_A_ROUND):
            await client.chat.completions.create(model="test", messages=[], extra_body=ask())

    return lambda: asyncio.run(run())


def chat_stream() -> Round:
    client = gpt("stream")
    return repeated(lambda: list(client.chat.completions.create(**ask(), stream=True)))


def responses() -> Round:
    client = gpt("responses")
    return repeated(lambda: client.responses.create(model="test", input=WORDS * 2))


def claude() -> Round:
    client = anthropic.Anthropic(**ACCESS, http_client=httpx2.Client(transport=replying("anthropic")))
    return repeated(lambda: client.messages.create(**ask()))


def gemini() -> Round:
    options = {"base_url": ACCESS["base_url"], "client_args": {"transport": replying("gemini")}}
    client = genai.Client(api_key="unused", http_options=options)
    return repeated(lambda: client.models.generate_content(model="test", contents=WORDS * 2))


def bedrock() -> Round:
    keys = {"aws_access_key_id": "unused", "aws_secret_access_key": "unused"}
    client = boto3.client("bedrock-runtime", "us-east-1", endpoint_url=ACCESS["base_url"], **keys)

    def send(request: botocore.awsrequest.AWSPreparedRequest) -> botocore.awsrequest.AWSResponse:
        raw = urllib3.HTTPResponse(io.BytesIO(REPLIES["bedrock"]), preload_content=False)
        response = botocore.awsrequest.AWSResponse(request.url, 200, {}, raw)
        assert response.content
        return response

    client._endpoint.http_session.send = send
    return repeated(
        lambda: client.converse(modelId="test", messages=[{"role": "user", "content": [{"text": WORDS * 2}]}])
    )


CASES = {
    "OpenAI Chat": chat("chat"),
    "OpenAI Chat, async": chat_async(),
    "OpenAI Chat, cut off": chat("cutOff"),
    "OpenAI Responses": responses(),
    "Anthropic": claude(),
    "Gemini": gemini(),
    "Bedrock Converse": bedrock(),
    "OpenAI Chat, 50 chunks": chat_stream(),
    "OpenAI Chat, 100 kB prompt": chat("chat", 100),
    "OpenAI Chat, cut off, 100 kB prompt": chat("cutOff", 100),
}

print(json.dumps({"python": sys.version.split()[0], "cases": list(CASES)}), flush=True)
for line in sys.stdin:
    # Processor time, of every thread, so the exporter's is in it.
    before = time.process_time()
    with lastword.agent("bench"):
        CASES[line.strip()]()
    lastword.flush()
    print((time.process_time() - before) * 1000 / CALLS_A_ROUND, flush=True)
