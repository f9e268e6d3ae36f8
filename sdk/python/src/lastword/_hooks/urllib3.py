"""`botocore` and `requests`, which both read from `urllib3`. Vertex with a client certificate takes the second."""

from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

from .._call import Exchange
from .._warn import safely
from .patch import Function, begin, is_compressed, patch, watched_reads
from .retries import scoped


@cache
def _watched_class(base: Any) -> type:
    """The response changes its class, and so stays the object that its pool and the application know."""

    def starts_reading(raw: Any, decode_content: bool | None) -> Exchange:
        exchange: Exchange = raw._lastword_exchange
        if raw._lastword_is_compressed and not (raw.decode_content if decode_content is None else decode_content):
            exchange.unseen()
        exchange.reading()
        return exchange

    def watching(original: Function, reads_all: bool) -> Function:
        def read(raw: Any, amt: int | None = None, decode_content: bool | None = None, *args: Any, **more: Any) -> Any:
            exchange = starts_reading(raw, decode_content)
            try:
                data = original(raw, amt, decode_content, *args, **more)
            except BaseException as error:
                exchange.failed(error)
                raise
            exchange.received(data)
            is_drained = raw.closed and (not data or not raw._lastword_is_compressed and raw.length_remaining == 0)
            if is_drained or (reads_all and (amt is None or amt < 0)):
                exchange.body_ended()
            return data

        return read

    def stream(raw: Any, *args: Any, **kwargs: Any) -> Iterator[bytes]:
        """It reads through the methods above, but stops without a last read that finds nothing."""
        yield from base.stream(raw, *args, **kwargs)
        raw._lastword_exchange.body_ended()

    def read_chunked(raw: Any, amt: int | None = None, decode_content: bool | None = None) -> Iterator[bytes]:
        exchange = starts_reading(raw, bool(decode_content))
        yield from watched_reads(base.read_chunked(raw, amt, decode_content), exchange)

    def close(raw: Any) -> None:
        raw._lastword_exchange.closed()
        base.close(raw)

    def collect(raw: Any) -> None:
        raw._lastword_exchange.closed()
        base.__del__(raw)

    members = {"read": watching(base.read, True), "stream": stream, "read_chunked": read_chunked, "close": close}
    if hasattr(base, "read1"):
        members["read1"] = watching(base.read1, False)
    return type(base.__name__, (base,), {**members, "__del__": collect, "__module__": base.__module__})


def _watch(response: Any, exchange: Exchange) -> None:
    with safely:
        exchange.responded(response.status_code, response.headers)
        # Both libraries read a body at once, unless it is for the application to read.
        if isinstance(response._content, bytes):
            exchange.received(response._content)
            exchange.body_ended()
        elif hasattr(raw := response.raw, "read_chunked"):
            raw._lastword_exchange = exchange
            raw._lastword_is_compressed = is_compressed(response.headers)
            raw.__class__ = _watched_class(raw.__class__)
            return
    exchange.unseen()


def _begin(library: str, request: Any) -> Exchange | None:
    with safely:
        # To read a body that is a file would use it up.
        body = request.body if isinstance(request.body, (str, bytes, bytearray)) else None
        return begin(library, request.method, request.url, request.headers, lambda: body)
    return None


def _patch_send(owner: object, name: str, library: str) -> None:
    def watching(original: Function) -> Function:
        def send(sender: Any, request: Any, *args: Any, **kwargs: Any) -> Any:
            if (exchange := _begin(library, request)) is None:
                return original(sender, request, *args, **kwargs)
            with exchange:
                response = original(sender, request, *args, **kwargs)
            _watch(response, exchange)
            return response

        return send

    patch(owner, name, watching)


def hook_botocore(endpoint: ModuleType) -> None:
    _patch_send(endpoint.Endpoint, "_send", "boto3")
    patch(endpoint.Endpoint, "_send_request", scoped)


def hook_requests(sessions: ModuleType) -> None:
    _patch_send(sessions.Session, "send", "requests")
