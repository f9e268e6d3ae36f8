"""`httpx` and its fork `httpx2`, above any transport."""

from collections.abc import Iterator
from types import ModuleType
from typing import Any

from .._bodies import Decode
from .._call import Exchange
from .._formats import format_for
from .._hosts import Target
from .._warn import safely
from .patch import Forwarding, Function, patch, watched_reads


class _Body:
    """Takes the place of a response's stream. Every way to read or close a response goes through that."""

    def __init__(self, stream: Any, exchange: Exchange) -> None:
        self._lastword_stream = stream
        self._lastword_exchange = exchange

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_lastword_stream"), name)

    def __del__(self) -> None:
        self._lastword_exchange.closed()


class _SyncBody(_Body):
    def __iter__(self) -> Iterator[bytes]:
        self._lastword_exchange.reading()
        yield from watched_reads(self._lastword_stream, self._lastword_exchange)

    def close(self) -> None:
        self._lastword_exchange.closed()
        self._lastword_stream.close()


class _AsyncReads(Forwarding):
    def __init__(self, body: _Body) -> None:
        super().__init__(body._lastword_stream.__aiter__())
        # Whoever reads may hold this alone, and the body must not be collected meanwhile.
        self._body = body

    async def __anext__(self) -> bytes:
        exchange = self._body._lastword_exchange
        exchange.reading()
        try:
            data: bytes = await self._source.__anext__()
        except StopAsyncIteration:
            exchange.body_ended()
            raise
        except BaseException as error:
            exchange.failed(error)
            raise
        exchange.received(data)
        return data


class _AsyncBody(_Body):
    def __aiter__(self) -> _AsyncReads:
        return _AsyncReads(self)

    async def aclose(self) -> None:
        self._lastword_exchange.closed()
        await self._lastword_stream.aclose()


def _begin(httpx: ModuleType, request: Any) -> Exchange | None:
    with safely:
        url = request.url
        if request.method != "POST" or (api := format_for(path := url.path)) is None:
            return None
        try:
            body = request.content
        except httpx.RequestNotRead:
            # To read a body that is an iterator would use it up.
            body = None
        # One pass, where each look-up by name would make its own.
        agent, retries = b"", 0
        for name, value in request.headers.raw:
            name = name.lower()
            if name == b"user-agent":
                agent = value
            elif name == b"x-stainless-retry-count" and value.isdigit():
                retries = int(value)
        target = Target(url.scheme, url.host, url.port, path, agent.decode("latin-1"), httpx.__name__)
        return Exchange.begin(api, target, body, retries)
    return None


def _decoder(httpx: ModuleType, encoding: str) -> Decode:
    """A second one of the library's own, so that we can decode whatever it can."""
    spare = httpx.Response(200, headers={"content-encoding": encoding}, stream=httpx.ByteStream(b""))
    decoder = spare._get_content_decoder()

    def decode(data: bytes) -> bytes:
        decoded = decoder.decode(data) if data else decoder.flush()
        return decoded if isinstance(decoded, bytes) else b"".join(decoded)

    return decode


def _watch(httpx: ModuleType, response: Any, exchange: Exchange, body_class: type[_Body]) -> None:
    with safely:
        headers = response.headers
        # An event hook, a cache or a mock has read it already.
        if hasattr(response, "_content"):
            exchange.responded(response.status_code, headers)
            exchange.received(response.content)
            exchange.body_ended()
            return
        encoding = headers.get("content-encoding")
        exchange.responded(response.status_code, headers, _decoder(httpx, encoding) if encoding else None)
        response.stream = body_class(response.stream, exchange)
        return
    exchange.unseen()


def hook(httpx: ModuleType) -> None:
    sync_body = type("WatchedStream", (_SyncBody, httpx.SyncByteStream), {})
    async_body = type("WatchedAsyncStream", (_AsyncBody, httpx.AsyncByteStream), {})

    def watching(original: Function) -> Function:
        def send(client: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
            if (exchange := _begin(httpx, request)) is None:
                return original(client, request, *args, **kwargs)
            with exchange:
                response = original(client, request, *args, **kwargs)
            _watch(httpx, response, exchange, sync_body)
            return response

        return send

    def watching_async(original: Function) -> Function:
        async def send(client: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
            if (exchange := _begin(httpx, request)) is None:
                return await original(client, request, *args, **kwargs)
            with exchange:
                response = await original(client, request, *args, **kwargs)
            _watch(httpx, response, exchange, async_body)
            return response

        return send

    # `send` calls this once. OpenAI's client looks whether `send` itself is patched, and then retries differently.
    for client, wrap in ((httpx.Client, watching), (httpx.AsyncClient, watching_async)):
        if not patch(client, "_send_handling_auth", wrap):
            patch(client, "send", wrap)
