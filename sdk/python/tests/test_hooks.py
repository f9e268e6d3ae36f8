"""A call's life off the usual path. e2e/python/sdk-clients.spec.ts takes every client through every ending."""

import asyncio
import gc
import json
import pickle
import sys
import threading
import zlib
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import ModuleType
from typing import Any

import aiohttp
import anyio
import httpx
import httpx2
import openai
import pytest
import requests
from google import genai
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from receiver import Receiver

from lastword import _call, _context, _hooks, _warn

URL = "http://127.0.0.1/v1/chat/completions"
ASK: dict[str, Any] = {"model": "test", "messages": [{"role": "user", "content": "Hello"}]}
STREAM = {**ASK, "stream": True}
SSE = {"content-type": "text/event-stream"}
REPLY = {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}
ANSWERED = {"answer", "finished"}
STREAMED = {*ANSWERED, "stream_opened"}
LEFT = {"answer", "stream_opened", "cancelled"}


def event(body: object) -> bytes:
    return f"data: {json.dumps(body)}\n\n".encode()


TEXT = event({"choices": [{"delta": {"content": "Hi"}}]})
FINISH = event({"choices": [{"delta": {}, "finish_reason": "stop"}]})


class Calls(InMemorySpanExporter):
    def __init__(self) -> None:
        super().__init__()
        provider = TracerProvider(shutdown_on_exit=False)
        provider.add_span_processor(SimpleSpanProcessor(self))
        self.tracer = provider.get_tracer("test")

    def values(self, key: str) -> list[Any]:
        return [(span.attributes or {}).get(key) for span in self.get_finished_spans() if span.name != "parent"]

    @property
    def evidence(self) -> list[set[str]]:
        return [set(words or ()) for words in self.values("lastword.evidence")]


@pytest.fixture(scope="module", autouse=True)
def hooks() -> None:
    _hooks.install()


@pytest.fixture
def calls(monkeypatch: pytest.MonkeyPatch) -> Iterator[Calls]:
    recorded = Calls()
    monkeypatch.setattr(_context, "tracer", lambda: recorded.tracer)
    monkeypatch.setattr(_warn, "_warned", set())
    yield recorded
    assert not _call._open_calls
    assert not _warn._warned


@pytest.fixture(params=[httpx, httpx2], ids=lambda module: module.__name__)
def http(request: pytest.FixtureRequest) -> Any:
    return request.param


def serving(http: Any, chunks: Iterable[bytes], headers: dict[str, str] = SSE, status: int = 200) -> Any:
    return http.Client(transport=http.MockTransport(lambda _: http.Response(status, headers=headers, content=chunks)))


def opened(client: Any) -> Any:
    return client.send(client.build_request("POST", URL, json=STREAM), stream=True)


def gzipped(chunks: Iterable[bytes]) -> list[bytes]:
    packer = zlib.compressobj(wbits=31)
    return [*(packer.compress(chunk) + packer.flush(zlib.Z_SYNC_FLUSH) for chunk in chunks), packer.flush()]


def test_nothing_is_read_ahead(calls: Calls, http: Any) -> None:
    source = iter([TEXT, TEXT, FINISH])
    response = opened(serving(http, source))
    reads = response.iter_bytes()
    assert next(reads) == TEXT
    assert (list(source), calls.evidence) == ([TEXT, FINISH], [])
    response.close()
    assert calls.evidence == [LEFT]
    assert calls.values("gen_ai.response.time_to_first_chunk")[0] >= 0


@pytest.mark.parametrize("way", ["iter_bytes", "iter_raw", "iter_lines"])
def test_a_compressed_stream_split_anywhere(calls: Calls, http: Any, way: str) -> None:
    sent = [bytes([byte]) for byte in b"".join(gzipped([TEXT, FINISH]))]
    list(getattr(opened(serving(http, sent, {**SSE, "content-encoding": "gzip"})), way)())
    assert calls.evidence == [STREAMED]


def test_a_close_or_a_fault_after_the_end_is_no_failure(calls: Calls, http: Any) -> None:
    def breaking() -> Iterator[bytes]:
        yield from (TEXT, FINISH, b"data: [DO", b"NE]\n\n")
        raise http.ReadError("Reset")

    with pytest.raises(http.ReadError):
        opened(serving(http, breaking())).read()
    next(opened(serving(http, [TEXT + FINISH, TEXT])).iter_bytes())
    gc.collect()
    assert calls.evidence == [STREAMED, {*STREAMED, "cancelled"}]
    assert calls.values("error.type") == [None, None]


def test_a_call_ends_with_its_last_event_and_a_close_counts_every_event_before(calls: Calls, http: Any) -> None:
    for last, closes in ((b"data: [DONE]\n\n", False), (TEXT, True)):
        response = opened(serving(http, [*[TEXT] * 500, FINISH, last, TEXT]))
        reads = response.iter_bytes()
        for _ in range(502):
            next(reads)
        if closes:
            response.close()
        assert calls.values("gen_ai.response.finish_reasons") == [("stop",)]
        calls.clear()


def test_an_abandoned_stream_ends_at_its_last_chunk(calls: Calls, http: Any) -> None:
    reads = opened(serving(http, [TEXT, FINISH])).iter_bytes()
    next(reads)
    later = calls.tracer.start_span("parent")
    del reads
    gc.collect()
    assert calls.evidence == [LEFT]
    assert calls.get_finished_spans()[0].end_time <= later.start_time  # type: ignore[attr-defined]


def test_a_close_from_another_thread_is_a_cancel_and_no_network_error(calls: Calls, http: Any) -> None:
    def closed_meanwhile() -> Iterator[bytes]:
        yield TEXT
        with ThreadPoolExecutor() as pool:
            pool.submit(response.close)
        raise http.ReadError("Bad file descriptor")

    response = opened(serving(http, closed_meanwhile()))
    with pytest.raises(http.ReadError):
        response.read()
    assert calls.evidence == [LEFT]


def test_a_body_that_tells_nothing_is_neither_cut_nor_complete(calls: Calls, http: Any) -> None:
    serving(http, [b"<html>Sign in</html>"], {"content-type": "text/html"}).post(URL, json=STREAM)
    serving(http, [], {"location": "/elsewhere"}, 307).post(URL, json=STREAM)
    with serving(http, [json.dumps(REPLY).encode()], {}).stream("POST", URL, json=ASK):
        pass
    serving(http, [event({"content": "Hi", "stop": True})]).post(URL, json=STREAM)
    serving(http, [b'{"text": "Hi"}\n{"done": true}\n']).post(URL, json=STREAM)
    assert calls.evidence == [set()] * 5


def test_a_stream_that_ends_before_its_first_event_is_cut(calls: Calls, http: Any) -> None:
    serving(http, [b": waiting\n\n"]).post(URL, json=STREAM)
    assert calls.evidence == [{"stream_opened"}]


def test_a_known_clients_request_is_recorded_though_its_body_is_an_iterator(calls: Calls, http: Any) -> None:
    body = iter([json.dumps(STREAM).encode()])
    client = serving(http, [TEXT, FINISH])
    client.post(URL, content=body, headers={"user-agent": "OpenAI/Python 3"})
    assert calls.evidence == [STREAMED]


def test_ollamas_lines_are_read_but_not_an_applications_own_chat(calls: Calls, http: Any) -> None:
    lines = b'{"message":{"content":"Hi"},"done":false}\n{"done":true,"done_reason":"stop"}'
    client = serving(http, [lines[:9], lines[9:]], {"content-type": "application/x-ndjson"})
    client.post("http://127.0.0.1/api/chat", json=ASK)
    client.post("http://127.0.0.1:11434/api/chat", json=ASK)
    client.post("http://127.0.0.1/api/chat", json=ASK, headers={"user-agent": "ollama-python/0.6"})
    assert (calls.evidence, calls.values("gen_ai.provider.name")) == ([STREAMED] * 2, ["ollama"] * 2)


def test_events_that_are_labelled_as_lines_of_json(calls: Calls, http: Any) -> None:
    opened(serving(http, [TEXT, FINISH], {"content-type": "application/x-ndjson"})).read()
    assert calls.evidence == [STREAMED]


def test_a_whole_reply_to_a_request_for_a_stream(calls: Calls, http: Any) -> None:
    response = serving(http, [json.dumps(REPLY).encode()], {}).post(URL, json=STREAM)
    parts = [{"candidates": [{"content": {"parts": [{"text": "Hi"}]}}]}, {"candidates": [{"finishReason": "STOP"}]}]
    serving(http, [json.dumps(parts).encode()], {}).post("http://127.0.0.1/v1/models/m:streamGenerateContent", json={})
    assert calls.evidence == [ANSWERED, STREAMED]
    assert response.elapsed is not None
    assert pickle.loads(pickle.dumps(response)).json() == REPLY


def test_other_requests_are_left_alone(calls: Calls, http: Any) -> None:
    client = serving(http, [b"{}"])
    client.post("http://127.0.0.1/surveys/7/responses", json={"rating": 5})
    client.post("http://127.0.0.1/v1/messages", data={"to": "someone"})
    client.post("http://127.0.0.1/v1/embeddings", json=ASK)
    client.get(URL)
    assert calls.evidence == []


@pytest.mark.parametrize(
    ("url", "provider"),
    [
        ("https://api.groq.com/openai/v1/chat/completions", "groq"),
        ("https://api.groq.com.example/v1/chat/completions", "openai"),
        ("https://api.deepseek.com/anthropic/v1/messages", "deepseek"),
        ("https://shop.openai.azure.com/openai/v1/responses", "azure.ai.openai"),
        ("https://shop.services.ai.azure.com/anthropic/v1/messages", "anthropic"),
        ("https://gateway.example/openai/deployments/d/chat/completions", "azure.ai.openai"),
        ("https://us-aiplatform.mtls.googleapis.com/v1/endpoints/1:generateContent", "gcp.vertex_ai"),
    ],
)
def test_the_address_names_the_provider(calls: Calls, url: str, provider: str) -> None:
    serving(httpx, [b"{}"]).post(f"{url}?key=hidden", json=ASK)
    assert (calls.values("gen_ai.provider.name"), calls.values("server.port")) == ([provider], [443])
    assert "hidden" not in calls.get_finished_spans()[0].to_json()


def test_our_own_fault_reaches_nobody(calls: Calls, http: Any, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("lastword._reply.ModelReply.choice", lambda *_: 1 / 0)
    assert opened(serving(http, [TEXT, FINISH])).read() == TEXT + FINISH
    assert calls.evidence == [set()]
    monkeypatch.setattr(_context, "tracer", lambda: 1 / 0)
    assert opened(serving(http, [TEXT])).read() == TEXT
    assert _warn._warned.pop() == "A span could not be recorded (ZeroDivisionError)."


def test_a_request_is_hashed_from_a_traces_first_bad_ending_on(calls: Calls) -> None:
    refused = {"choices": [{"message": {"refusal": "No"}, "finish_reason": "stop"}]}
    other = {**ASK, "messages": [{"role": "user", "content": "Hullo"}]}
    with calls.tracer.start_as_current_span("parent"):
        for ask, reply in ((ASK, REPLY), (ASK, refused), ({**ASK, "temperature": 1}, REPLY), (other, REPLY)):
            serving(httpx, [json.dumps(reply).encode()]).post(URL, json=ask)
    before, first, same, changed = calls.values("lastword.request_hash")
    assert before is None
    assert first == same != changed


def test_threads_keep_their_own_retries(calls: Calls) -> None:
    together = threading.Barrier(4)

    def answer(request: httpx2.Request) -> httpx2.Response:
        retries = int(request.headers["x-stainless-retry-count"])
        if retries == 0:
            together.wait(30)
        if retries < json.loads(request.content)["seed"]:
            return httpx2.Response(429, headers={"retry-after-ms": "1"})
        return httpx2.Response(200, json=REPLY)

    transport = httpx2.MockTransport(answer)
    client = openai.OpenAI(api_key="unused", max_retries=3, http_client=httpx2.Client(transport=transport))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seed: client.chat.completions.create(**ASK, seed=seed), range(4)))
    assert sorted(calls.values("lastword.attempt")) == [1, 2, 3, 4]
    assert calls.evidence == [ANSWERED] * 4


def test_tries_are_one_call_under_instrumentation_that_came_first(calls: Calls) -> None:
    class SyncAPIClient:
        def request(self) -> None:
            for status in (429, 200):
                serving(httpx, [json.dumps(REPLY).encode()], {}, status).post(URL, json=ASK)

    class Instrumented(SyncAPIClient):
        request = SyncAPIClient.request

    module = ModuleType("groq._base_client")
    vars(module)["SyncAPIClient"] = SyncAPIClient
    _hooks.retries.HOOKS[module.__name__](module)
    Instrumented().request()
    assert (calls.values("lastword.attempt"), calls.evidence) == ([2], [ANSWERED])


def test_an_unknown_clients_tries_are_calls_with_their_numbers(calls: Calls) -> None:
    for retries in "01":
        serving(httpx, [b"{}"], {}, 503).post(URL, json=ASK, headers={"x-stainless-retry-count": retries})
    assert (calls.values("lastword.attempt"), calls.values("lastword.error.status")) == ([1, 2], [503, 503])


def test_openai_takes_the_path_that_it_takes_without_us() -> None:
    assert openai._httpx2.uses_default_send(httpx2.Client(transport=httpx2.BaseTransport()).send)


def test_a_cancel_between_tries(calls: Calls) -> None:
    async def ask() -> None:
        def refuse(_: httpx2.Request) -> httpx2.Response:
            asyncio.get_running_loop().call_later(0.05, task.cancel)
            return httpx2.Response(429, headers={"retry-after": "50"})

        http_client = httpx2.AsyncClient(transport=httpx2.MockTransport(refuse))
        task = asyncio.create_task(
            openai.AsyncOpenAI(api_key="unused", http_client=http_client).chat.completions.create(**ASK)
        )
        await task

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(ask())
    assert calls.evidence == [{"cancelled"}]


async def stall() -> None:
    async def body() -> AsyncIterator[bytes]:
        yield TEXT
        await asyncio.Event().wait()

    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, headers=SSE, content=body()))
    await httpx2.AsyncClient(transport=transport).post(URL, json=STREAM)


async def under_wait_for() -> None:
    await asyncio.wait_for(asyncio.gather(stall()), 0.02)


async def under_anyio() -> None:
    with anyio.fail_after(0.02):
        await stall()


async def under_a_clients_retries() -> None:
    transport = httpx2.MockTransport(lambda _: asyncio.Event().wait())  # type: ignore[arg-type]
    completions = openai.AsyncOpenAI(
        api_key="unused", http_client=httpx2.AsyncClient(transport=transport)
    ).chat.completions
    task = asyncio.create_task(completions.create(**ASK))
    while not _call._open_calls:
        await asyncio.sleep(0.001)
    await asyncio.wait_for(task, 0.02)


async def under_timeout() -> None:
    if sys.version_info >= (3, 11):
        async with asyncio.timeout(0.02):
            await stall()
    await asyncio.wait_for(stall(), 0.02)


@pytest.mark.parametrize("wait", [under_wait_for, under_anyio, under_a_clients_retries, under_timeout])
def test_a_deadline_is_a_timeout(calls: Calls, wait: Callable[[], Any]) -> None:
    with pytest.raises((TimeoutError, asyncio.TimeoutError)):
        asyncio.run(wait())
    assert calls.values("error.type") == ["TimeoutError"]


@pytest.mark.parametrize("name", ["Timeout", "TimeLimitExceeded"])
def test_a_workers_time_limit_is_a_timeout(calls: Calls, name: str) -> None:
    limit = type(name, (BaseException,), {})

    def interrupted() -> Iterator[bytes]:
        yield TEXT
        raise limit

    with pytest.raises(limit):
        opened(serving(httpx, interrupted())).read()
    assert calls.values("error.type") == ["TimeoutError"]


def test_a_cancel_is_no_timeout_after_or_inside_a_deadline(calls: Calls) -> None:
    async def ask() -> None:
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(asyncio.Event().wait(), 0.001)
        asyncio.get_running_loop().call_later(0.02, asyncio.current_task().cancel)  # type: ignore[union-attr]
        await asyncio.wait_for(stall(), 60)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(ask())
    assert calls.evidence == [LEFT]


def gemini_part(is_last: bool, streams: bool) -> bytes:
    ending = {"finishReason": "STOP"} if is_last else {"finishReason": "CONTINUATION", "continuationToken": "dG9rZW4="}
    content = {"role": "model", "parts": [{"text": "" if is_last else "Hi"}]}
    usage = {"promptTokenCount": 5, "candidatesTokenCount": 7}
    body = {"candidates": [{"content": content, **ending}], "usageMetadata": usage}
    return event(body) if streams else json.dumps(body).encode()


def interaction_part(is_last: bool, streams: bool) -> bytes:
    ending = {"status": "completed"} if is_last else {"status": "requires_continuation", "continuation_token": "token"}
    step = {"type": "model_output", "content": [{"type": "text", "text": "Hi"}]}
    body = {"id": "1", **ending, "steps": [step], "usage": {"total_input_tokens": 5, "total_output_tokens": 7}}
    return event({"event_type": "interaction.completed", "interaction": body}) if streams else json.dumps(body).encode()


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("part", [gemini_part, interaction_part])
def test_the_parts_of_a_long_answer_are_one_call(
    calls: Calls, part: Callable[[bool, bool], bytes], streams: bool, is_async: bool
) -> None:
    parts = [part(False, streams), part(True, streams)]
    headers = SSE if streams else {"content-type": "application/json"}
    transport = httpx.MockTransport(
        lambda _: httpx.Response(200, headers=headers, stream=httpx.ByteStream(parts.pop(0)))
    )
    options: Any = {
        "httpx_client": httpx.Client(transport=transport),
        "httpx_async_client": httpx.AsyncClient(transport=transport),
    }
    client = genai.Client(api_key="unused", http_options=options)

    def ask(side: Any) -> Any:
        if part is interaction_part:
            return side.interactions.create(model="test", input="Hello", stream=streams)
        generate = side.models.generate_content_stream if streams else side.models.generate_content
        return generate(model="test", contents="Hello")

    async def ask_async() -> object:
        reply = await ask(client.aio)
        return [chunk async for chunk in reply] if streams else reply

    assert asyncio.run(ask_async()) if is_async else list(ask(client))
    assert not parts
    assert calls.evidence == [STREAMED if streams else ANSWERED]
    assert calls.values("gen_ai.response.finish_reasons")[0] in (("STOP",), ("completed",))
    assert (calls.values("lastword.attempt"), calls.values("gen_ai.usage.output_tokens")) == ([1], [14])


class Streaming(BaseHTTPRequestHandler):
    """The path says whether the body is compressed, and how its end is marked."""

    protocol_version = "HTTP/1.1"

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        chunks = gzipped([TEXT, FINISH]) if "gzip" in self.path else [TEXT, FINISH]
        headers = {**SSE, "connection": "close", **({"content-encoding": "gzip"} if "gzip" in self.path else {})}
        if "chunked" in self.path:
            headers["transfer-encoding"] = "chunked"
            chunks = [b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in (*chunks, b"")]
        elif "length" in self.path:
            headers["content-length"] = str(sum(map(len, chunks)))
        self.send_response(200)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"".join(chunks))

    def log_message(self, format: str, *args: object) -> None:
        pass


@pytest.fixture(scope="module")
def server() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Streaming) as started:
        threading.Thread(target=started.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{started.server_port}"
        started.shutdown()


@pytest.mark.parametrize("end", ["chunked", "length", "close"])
@pytest.mark.parametrize("encoding", ["plain", "gzip"])
def test_each_way_to_read_from_requests_and_aiohttp(calls: Calls, server: str, encoding: str, end: str) -> None:
    url = f"{server}/{encoding}/{end}/chat/completions"

    def post() -> requests.Response:
        return requests.post(url, json=STREAM, stream=True)

    async def read_async() -> list[bytes]:
        async with aiohttp.ClientSession() as session:
            whole, lines, small, chunks = [await session.post(url, json=STREAM) for _ in range(4)]
            assert isinstance(whole.content, aiohttp.StreamReader)
            return [
                await whole.read(),
                b"".join([line async for line in lines.content]),
                b"".join([data async for data in small.content.iter_chunked(3)]),
                b"".join([data async for data, _ in chunks.content.iter_chunks()]),
            ]

    bodies = [post().content, b"".join(post().iter_content(3)), post().raw.read(decode_content=True)]
    assert bodies + asyncio.run(read_async()) == [TEXT + FINISH] * 7
    assert calls.evidence == [STREAMED] * 7


def test_bytes_that_stay_compressed_are_no_cut_stream(calls: Calls, server: str) -> None:
    url = f"{server}/gzip/length/chat/completions"

    async def read() -> bytes:
        async with aiohttp.ClientSession(auto_decompress=False) as session, session.post(url, json=STREAM) as response:
            return await response.read()

    assert requests.post(url, json=STREAM, stream=True).raw.read() == asyncio.run(read())
    assert calls.evidence == [set(), set()]


CALL = f"""
def call(http, read=True):
    reply = lambda _: http.Response(200, headers={SSE}, content=iter([{TEXT!r}, {FINISH!r}]))
    client = http.Client(transport=http.MockTransport(reply))
    reads = client.send(client.build_request("POST", "{URL}", json={STREAM}), stream=True).iter_bytes()
    return list(reads) if read else (next(reads), reads)
"""


def test_hooks_reach_imports_before_and_after_and_import_nothing(receiver: Receiver) -> None:
    code = """
import sys, httpx, lastword
lastword.setup()
assert not {"httpx2", "aiohttp", "botocore", "requests", "openai", "anthropic", "google.genai"} & set(sys.modules)
import httpx2, importlib.machinery
assert type(httpx2.__loader__) is type(httpx2.__spec__.loader) is importlib.machinery.SourceFileLoader
call(httpx), call(httpx2)
"""
    result = receiver.python("-c", CALL + code)
    assert result.stderr == ""
    assert [span.attributes["lastword.client"] for span in receiver.spans] == ["httpx", "httpx2"]


def test_httpx2_under_both_names_counts_once(receiver: Receiver) -> None:
    assert receiver.run(CALL + "import httpx2\nhttpx2.alias_httpx()\nimport httpx\ncall(httpx)").stderr == ""
    assert receiver.names == ["chat test"]


def test_a_stream_that_is_open_at_exit_is_sent_by_its_own_process(receiver: Receiver) -> None:
    code = """
import os, sys, httpx
kept = call(httpx, read=False)
if os.fork() == 0:
    call(httpx)
    sys.exit()
os.wait()
"""
    receiver.run(CALL + code)
    assert ["cancelled" in str(span.attributes["lastword.evidence"]) for span in receiver.spans] == [False, True]
