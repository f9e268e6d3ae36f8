"""What the hooks share."""

from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from functools import update_wrapper
from typing import Any
from urllib.parse import urlsplit
from weakref import WeakSet

from .._call import Exchange
from .._formats import format_for
from .._hosts import Target

Function = Callable[..., Any]

_ours: WeakSet[Function] = WeakSet()


def patch(owner: object, name: str, wrap: Callable[[Function], Function]) -> bool:
    """Says whether there is such a function. One module can have two names, and is patched once."""
    original = getattr(owner, name, None)
    if not callable(original):
        return False
    if original not in _ours:
        wrapper = update_wrapper(wrap(original), original)
        _ours.add(wrapper)
        setattr(owner, name, wrapper)
    return True


def header(headers: Any, name: str) -> str:
    value = headers.get(name) or ""
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def retries_in(headers: Any) -> int:
    """Clients that Stainless generates count their own."""
    count = header(headers, "x-stainless-retry-count")
    return int(count) if count.isdecimal() else 0


def is_compressed(headers: Any) -> bool:
    return header(headers, "content-encoding").lower() not in ("", "identity")


def begin(library: str, method: str, url: str, headers: Any, body: Callable[[], object]) -> Exchange | None:
    """`body` is only called for a request to a model."""
    if method.upper() != "POST":
        return None
    parts = urlsplit(url)
    if (api := format_for(parts.path)) is None:
        return None
    target = Target(parts.scheme, parts.hostname or "", parts.port, parts.path, header(headers, "user-agent"), library)
    return Exchange.begin(api, target, body(), retries_in(headers))


def watched_reads(reads: Iterable[bytes], exchange: Exchange) -> Iterator[bytes]:
    """Passes a body on read by read. The caller has announced the first read."""
    try:
        for data in reads:
            exchange.received(data)
            yield data
            exchange.reading()
    except GeneratorExit:
        exchange.closed()
        raise
    except BaseException as error:
        exchange.failed(error)
        raise
    exchange.body_ended()


class Forwarding(AsyncGenerator[Any, Any]):
    """Stands in front of an async iterator. A generator would not do: the event loop would close it on its own."""

    def __init__(self, source: Any) -> None:
        self._source = source

    async def asend(self, value: Any) -> Any:
        return await (self.__anext__() if value is None else self._source.asend(value))

    async def athrow(self, *error: Any) -> Any:
        return await self._source.athrow(*error)

    async def aclose(self) -> None:
        if isinstance(self._source, AsyncGenerator):
            await self._source.aclose()
