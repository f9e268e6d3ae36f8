"""A stretch of the application's code, marked by a `with` block or a decorator."""

import functools
import inspect
import sys
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from types import AsyncGeneratorType, CoroutineType, GeneratorType, TracebackType
from typing import Any, Generic, TypeVar, cast

from opentelemetry import context as otel
from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import Span

from ._context import Surroundings, surroundings_of
from ._guarded import GuardedSpan
from ._thrown import record_thrown
from ._warn import safely

Function = TypeVar("Function", bound=Callable[..., Any])


class Call:
    """One call of a decorated function."""

    def __init__(self, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.function = function
        self.args = args
        self.kwargs = kwargs

    @property
    def name(self) -> str:
        function = self.function
        while isinstance(function, functools.partial):
            function = function.func
        return getattr(function, "__name__", type(function).__name__)


class Visit:
    """One pass through a scope. A generator's is entered and left at each step, and keeps its context between them.

    Contexts are swapped without tokens, which fail when a step runs in another thread or task than the one before.
    """

    def __init__(self) -> None:
        self._span: Span | None = None
        self._inner = self._outer = otel.get_current()

    def _begin(self, surroundings: Surroundings, span: Span | None = None) -> None:
        inner = surroundings._replace(scopes=(*surroundings.scopes, self)).applied_to(self._outer)
        self._span = span
        self._inner = inner if span is None else trace.set_span_in_context(GuardedSpan(span), inner)

    def _is_within(self, current: Context) -> bool:
        return self in surroundings_of(current).scopes

    def __enter__(self) -> None:
        self._outer = otel.get_current()
        otel.attach(self._inner)

    def __exit__(self, *_: object) -> None:
        # A generator that was dropped inside a `with` block is closed from wherever it is collected.
        if self._is_within(current := otel.get_current()):
            self._inner = current
            otel.attach(self._outer)

    def _produced(self, value: object) -> None:
        """The function returned this, or yielded it."""

    def _returned(self, value: object) -> None:
        self._produced(value)
        self._end()

    def _end(self, error: BaseException | None = None) -> None:
        span, self._span = self._span, None
        if span is None:
            return
        if error is not None:
            with safely:
                record_thrown(span, error)
        with safely:
            span.end()


Entered = TypeVar("Entered", bound=Visit)


class Scope(Generic[Entered]):
    """A context manager and a decorator, for any number of threads and tasks at once."""

    def __init__(self, new_visit: Callable[[], Entered], begin: Callable[[Entered, Call | None], None]) -> None:
        self._new_visit = new_visit
        self._begin = begin
        self._open: list[Entered] = []

    def _visit(self, call: Call | None) -> Entered:
        visit = self._new_visit()
        with safely:
            self._begin(visit, call)
        return visit

    def __enter__(self) -> Entered:
        visit = self._visit(None)
        self._open.append(visit)
        visit.__enter__()
        return visit

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        with safely:
            current, visits = otel.get_current(), self._open[::-1]
            visit = next((visit for visit in visits if visit._is_within(current)), visits[0])
            self._open.remove(visit)
            visit.__exit__()
            visit._end(error)

    async def __aenter__(self) -> Entered:
        return self.__enter__()

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.__exit__(kind, error, traceback)

    def __call__(self, function: Function) -> Function:
        """The result is the same kind of function, with the same signature: frameworks read both."""
        if isinstance(function, (staticmethod, classmethod)):
            return cast(Function, type(function)(self(function.__func__)))

        def visit(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Visit:
            return self._visit(Call(function, args, kwargs))

        if inspect.isasyncgenfunction(function):
            wrapper = _around_async_generator(function, visit)
        elif inspect.isgeneratorfunction(function):
            wrapper = _around_generator(function, visit)
        elif inspect.iscoroutinefunction(function):
            wrapper = _around_coroutine(function, visit)
        else:
            wrapper = _around_function(function, visit)
        return cast(Function, functools.wraps(function)(wrapper))


_Any = Callable[..., Any]
_StartVisit = Callable[[tuple[Any, ...], dict[str, Any]], Visit]


def _around_function(function: _Any, start: _StartVisit) -> _Any:
    def wrapper(*args: object, **kwargs: object) -> object:
        visit = start(args, kwargs)
        try:
            with visit:
                result = function(*args, **kwargs)
        except BaseException as error:
            visit._end(error)
            raise
        # Another decorator may stand between this one and a coroutine or a generator, whose work is still to come.
        if around := _AROUND_RESULT.get(type(result)):
            return around(lambda: result, lambda *_: visit)()
        visit._returned(result)
        return result

    return wrapper


def _around_coroutine(function: _Any, start: _StartVisit) -> _Any:
    async def wrapper(*args: object, **kwargs: object) -> object:
        visit = start(args, kwargs)
        try:
            with visit:
                result = await function(*args, **kwargs)
        except BaseException as error:
            visit._end(error)
            raise
        visit._returned(result)
        return result

    return wrapper


def _around_generator(function: _Any, start: _StartVisit) -> _Any:
    def wrapper(*args: object, **kwargs: object) -> Generator[Any, Any, Any]:
        steps = function(*args, **kwargs)
        visit = start(args, kwargs)
        resume, given = steps.send, None
        while True:
            try:
                with visit:
                    item = resume(given)
            except StopIteration as stop:
                visit._returned(stop.value)
                return stop.value
            except BaseException as error:
                visit._end(error)
                raise
            visit._produced(item)
            try:
                resume, given = steps.send, (yield item)
            except BaseException as error:
                resume, given = steps.throw, error

    return wrapper


def _around_async_generator(function: _Any, start: _StartVisit) -> _Any:
    async def wrapper(*args: object, **kwargs: object) -> AsyncGenerator[Any, Any]:
        steps = function(*args, **kwargs)
        visit = start(args, kwargs)
        step = _first_step_unwatched(steps)
        while True:
            try:
                with visit:
                    item = await step
            except StopAsyncIteration:
                visit._returned(None)
                return
            except BaseException as error:
                visit._end(error)
                raise
            visit._produced(item)
            try:
                step = steps.asend((yield item))
            except BaseException as error:
                step = steps.athrow(error)

    return wrapper


def _first_step_unwatched(steps: AsyncGenerator[Any, Any]) -> Awaitable[Any]:
    """The event loop closes each generator that it has seen start. It must leave this one to the wrapper."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(firstiter=None, finalizer=lambda _: None)
    try:
        return steps.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


_AROUND_RESULT: dict[type, Callable[[_Any, _StartVisit], _Any]] = {
    CoroutineType: _around_coroutine,
    GeneratorType: _around_generator,
    AsyncGeneratorType: _around_async_generator,
}
