"""Marks where each client's own loop of requests begins and ends, which HTTP does not show.

These hooks read nothing. Where a client has no such method, its calls are recorded all the same, one for each try.
"""

import inspect
from collections.abc import Generator
from types import ModuleType
from typing import Any

from .._call import RetryScope
from .._warn import safely
from .imports import Hook
from .patch import Forwarding, Function, patch


class _Steps(Generator[Any, Any, Any]):
    """A stream that goes on in a new request does so inside one step. Between steps, the application runs."""

    def __init__(self, source: Generator[Any, Any, Any]) -> None:
        self._source = source

    def send(self, value: Any) -> Any:
        with RetryScope():
            return self._source.send(value)

    def throw(self, *error: Any) -> Any:
        return self._source.throw(*error)

    def close(self) -> None:
        self._source.close()


class _AsyncSteps(Forwarding):
    async def __anext__(self) -> Any:
        with RetryScope():
            return await self._source.__anext__()


def _in_steps(source: Any) -> Any:
    if inspect.isasyncgen(source):
        return _AsyncSteps(source)
    return _Steps(source) if inspect.isgenerator(source) else source


def scoped(original: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        with RetryScope():
            return original(*args, **kwargs)

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        with RetryScope():
            return await original(*args, **kwargs)

    def iterate(*args: Any, **kwargs: Any) -> Any:
        return _in_steps(original(*args, **kwargs))

    if inspect.isgeneratorfunction(original) or inspect.isasyncgenfunction(original):
        return iterate
    # Another library's wrapper of an async method need not be async itself.
    is_async = inspect.iscoroutinefunction(original) or inspect.iscoroutinefunction(inspect.unwrap(original))
    return call_async if is_async else call


def _scoping(classes: tuple[str, ...], methods: tuple[str, ...]) -> Hook:
    def hook(module: ModuleType) -> None:
        for name in classes:
            for method in methods:
                patch(getattr(module, name, None), method, scoped)

    return hook


def _stepping(original: Function) -> Function:
    def wrap(*args: Any, **kwargs: Any) -> Any:
        stream = original(*args, **kwargs)
        with safely:
            stream.generator = _in_steps(stream.generator)
        return stream

    return wrap


def _hook_interaction_streams(module: ModuleType) -> None:
    patch(module, "wrap_stream_continuation", _stepping)
    patch(module, "wrap_async_stream_continuation", _stepping)


def _hook_stainless(module: ModuleType) -> None:
    """Instrumentation that came first may have put the method, as it was then, on a subclass."""
    for name in ("SyncAPIClient", "AsyncAPIClient"):
        clients = [getattr(module, name)] if hasattr(module, name) else []
        for client in clients:
            if "request" in vars(client):
                patch(client, "request", scoped)
            clients += client.__subclasses__()


_STAINLESS = ("openai", "anthropic", "groq", "together", "cerebras.cloud.sdk")
_SPEAKEASY = ("mistralai", "mistralai.client", "openrouter")

HOOKS: dict[str, Hook] = {
    **{f"{package}._base_client": _hook_stainless for package in _STAINLESS},
    **{f"{package}.basesdk": _scoping(("BaseSDK",), ("do_request", "do_request_async")) for package in _SPEAKEASY},
    "aiobotocore.endpoint": _scoping(("AioEndpoint",), ("_send_request",)),
    "google.genai._api_client": _scoping(("BaseApiClient",), ("_request", "_async_request")),
    # A long answer comes in parts that the client joins. They are one call, and none of them is a cut-off.
    "google.genai.models": _scoping(
        ("Models", "AsyncModels"),
        ("_generate_content_with_continuation", "_generate_content_stream_with_continuation"),
    ),
    "google.genai._gaos.google_genai": _scoping(
        ("GeminiNextGenInteractions", "AsyncGeminiNextGenInteractions"), ("create",)
    ),
    "google.genai._interactions_continuation": _hook_interaction_streams,
}
