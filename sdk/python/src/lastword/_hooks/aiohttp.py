"""`aiohttp`, which Google's async client takes whenever it is installed."""

import json
from collections.abc import Awaitable, Mapping
from types import ModuleType
from typing import Any

from .._call import Exchange
from .._warn import safely
from .patch import Function, begin, is_compressed, patch

_READS = ("read", "readany", "readline", "readuntil", "readexactly", "readchunk")
_ITERATORS = ("iter_any", "iter_chunked", "iter_chunks")


class _Content:
    """Takes the place of a response's `content`. The connection goes on filling the reader behind it."""

    __slots__ = ("_lastword_exchange", "_lastword_reader")

    def __init__(self, reader: Any, exchange: Exchange) -> None:
        object.__setattr__(self, "_lastword_reader", reader)
        object.__setattr__(self, "_lastword_exchange", exchange)

    def __getattr__(self, name: str) -> Any:
        reader = object.__getattribute__(self, "_lastword_reader")
        found = getattr(reader, name)
        if name in _READS:
            return lambda *args, **kwargs: self._await(found(*args, **kwargs))
        # The reader's own iterators, but over our reads.
        return getattr(type(reader), name).__get__(self) if name in _ITERATORS else found

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._lastword_reader, name, value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._lastword_reader)

    def __aiter__(self) -> Any:
        return type(self._lastword_reader).__aiter__(self)

    def __del__(self) -> None:
        self._lastword_exchange.closed()

    async def _await(self, read: Awaitable[Any]) -> Any:
        self._lastword_exchange.reading()
        try:
            result = await read
        except BaseException as error:
            self._lastword_exchange.failed(error)
            raise
        self._see(result[0] if isinstance(result, tuple) else result)
        return result

    def read_nowait(self, *args: Any, **kwargs: Any) -> Any:
        data = self._lastword_reader.read_nowait(*args, **kwargs)
        self._see(data)
        return data

    def _see(self, data: bytes) -> None:
        self._lastword_exchange.received(data)
        if self._lastword_reader.at_eof():
            self._lastword_exchange.body_ended()

    def unread_data(self, data: bytes) -> None:
        """We would see these bytes twice."""
        self._lastword_exchange.unseen()
        self._lastword_reader.unread_data(data)

    def set_exception(self, *args: Any, **kwargs: Any) -> None:
        """This is how a response tells its content that it was closed or released."""
        self._lastword_exchange.closed()
        self._lastword_reader.set_exception(*args, **kwargs)


def _body_in(options: dict[str, Any]) -> object:
    """A copy of what is given as `json`, since the application may change it, and it may hold any object."""
    data = options.get("data")
    if isinstance(data, (str, bytes, bytearray)):
        return data
    return json.dumps(options.get("json"), default=str, skipkeys=True)


def _begin(session: Any, method: str, url: object, options: dict[str, Any]) -> Exchange | None:
    with safely:
        if method.upper() != "POST":
            return None
        try:
            whole_url = str(session._build_url(url))
        except (ValueError, TypeError, AssertionError):
            # The session is about to refuse it.
            return None
        # To read headers that are an iterator would use them up.
        given = options.get("headers")
        headers = {name.lower(): value for name, value in given.items()} if isinstance(given, Mapping) else {}
        return begin("aiohttp", method, whole_url, headers, lambda: _body_in(options))
    return None


def _watch(session: Any, response: Any, options: dict[str, Any], exchange: Exchange) -> None:
    with safely:
        exchange.responded(response.status, response.headers)
        decompresses = options.get("auto_decompress")
        if response._body is not None:
            # A middleware has read it already.
            exchange.received(response._body)
            exchange.body_ended()
        elif (session.auto_decompress if decompresses is None else decompresses) or not is_compressed(response.headers):
            response.content = _Content(response.content, exchange)
            return
    exchange.unseen()


def hook(client: ModuleType) -> None:
    def watching(original: Function) -> Function:
        async def request(session: Any, method: str, str_or_url: object, **options: Any) -> Any:
            if (exchange := _begin(session, method, str_or_url, options)) is None:
                return await original(session, method, str_or_url, **options)
            with exchange:
                response = await original(session, method, str_or_url, **options)
            _watch(session, response, options, exchange)
            return response

        return request

    patch(client.ClientSession, "_request", watching)
