import asyncio
import contextvars
import dataclasses
import datetime
import functools
import gc
import inspect
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from typing import Any

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import lastword
from lastword import _tracer


class Recorded(InMemorySpanExporter):
    def __getitem__(self, name: str) -> ReadableSpan:
        [span] = [span for span in self.get_finished_spans() if span.name.split()[-1] == name]
        return span

    def values(self, key: str) -> list[object]:
        return [(span.attributes or {}).get(key) for span in self.get_finished_spans()]

    def parents(self) -> dict[str, str | None]:
        names = {span.context.span_id: span.name.split()[-1] for span in self.get_finished_spans()}
        spans = self.get_finished_spans()
        return {names[span.context.span_id]: names[span.parent.span_id] if span.parent else None for span in spans}


@pytest.fixture
def recorded(monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture) -> Iterator[Recorded]:
    exporter, provider = Recorded(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(_tracer, "_chosen", (trace.get_tracer_provider(), provider.get_tracer("test")))
    yield exporter
    assert trace.get_current_span() is trace.INVALID_SPAN
    assert [record.message for record in caplog.get_records("call") if "set_ending" not in record.message] == []


def step(name: str) -> None:
    with lastword.tool(name):
        pass


def plain(order: int = 1) -> int:
    """Looks it up."""
    step("inner")
    return order


async def coroutine(order: int = 1) -> int:
    await asyncio.sleep(0)
    return plain(order)


def generator(order: int = 1) -> Iterator[int]:
    yield 0
    yield plain(order)


async def async_generator(order: int = 1) -> AsyncGenerator[int, None]:
    yield 0
    yield await coroutine(order)


async def outcome(result: object) -> object:
    if inspect.isasyncgen(result):
        return [item async for item in result]
    if inspect.isgenerator(result):
        return list(result)
    return await result if inspect.isawaitable(result) else result


@pytest.mark.parametrize("decorator", [lastword.agent, lastword.tool, lastword.agent(), lastword.tool()])
@pytest.mark.parametrize("function", [plain, coroutine, generator, async_generator])
@pytest.mark.parametrize("hidden", [False, True])
def test_every_kind_of_function_stays_itself_and_holds_its_steps(
    recorded: Recorded, decorator: Callable[..., Any], function: Callable[..., Any], hidden: bool
) -> None:
    expected = asyncio.run(outcome(function(7)))
    recorded.clear()
    given = functools.wraps(function)(lambda order: function(order)) if hidden else function
    decorated = decorator(given)
    assert asyncio.run(outcome(decorated(7))) == expected
    assert recorded.parents() == {"inner": function.__name__, function.__name__: None}
    assert (recorded["inner"].end_time or 0) <= (recorded[function.__name__].end_time or 0)
    for read in (inspect.signature, inspect.getdoc, inspect.iscoroutinefunction, inspect.isasyncgenfunction):
        assert read(decorated) == read(given)


def test_a_generator_keeps_its_context_to_itself_wherever_it_is_resumed(recorded: Recorded) -> None:
    @lastword.agent(session="s1")
    def talk() -> Generator[int, int, int]:
        with lastword.tool("held"):
            sent = yield 1
            step("inside")
        try:
            yield sent
        except KeyError:
            return 3
        return 0

    steps = talk()
    assert next(steps) == 1
    step("between")
    assert contextvars.Context().run(steps.send, 2) == 2
    with pytest.raises(StopIteration, match="3"):
        steps.throw(KeyError())
    assert recorded.parents() == {"between": None, "inside": "held", "held": "talk", "talk": None}
    assert recorded.values("gen_ai.conversation.id") == [None, "s1", "s1", "s1"]


@pytest.mark.parametrize("leaving", ["closed", "dropped", "kept"])
def test_an_async_generator_that_is_left_cleans_up_once_inside_its_span(recorded: Recorded, leaving: str) -> None:
    @lastword.agent
    async def talk() -> AsyncGenerator[int, None]:
        try:
            yield 1
        finally:
            await asyncio.sleep(0)
            step("cleanup")

    kept = []

    async def main() -> None:
        kept.append(talk())
        await anext(kept[0])
        if leaving == "closed":
            await kept[0].aclose()
        elif leaving == "dropped":
            kept.clear()
            gc.collect()
            while not recorded.get_finished_spans():
                await asyncio.sleep(0)

    asyncio.run(main())
    assert recorded.parents() == {"cleanup": "talk", "talk": None}
    assert recorded.values("error.type") == [None, "GeneratorExit"]


def test_tasks_share_a_scope_and_a_cancelled_one_ends_only_its_own_span(recorded: Recorded) -> None:
    support = lastword.agent("support")

    async def serve(user: int, release: asyncio.Event) -> None:
        with lastword.context(user=user):
            async with support:
                await release.wait()

    async def main() -> None:
        release = asyncio.Event()
        first, second = (asyncio.create_task(serve(user, release)) for user in (1, 2))
        await asyncio.sleep(0)
        first.cancel()
        await asyncio.wait([first])
        release.set()
        await second
        assert first.cancelled()

    asyncio.run(main())
    assert (recorded.values("user.id"), recorded.values("error.type")) == (["1", "2"], ["CancelledError", None])


def test_inner_labels_go_over_outer_ones(recorded: Recorded) -> None:
    with lastword.context(session="s1", user="u1"), lastword.agent("support", user="u2", prompt_version=3):
        lastword.record_guardrail_block("card_number")
    assert recorded["card_number"].attributes == {
        "gen_ai.conversation.id": "s1",
        "user.id": "u2",
        "lastword.prompt_version": "3",
        "gen_ai.agent.name": "support",
        "lastword.guardrail": "card_number",
        "lastword.blocked": True,
        "lastword.block_source": "zespan_guardrail",
    }


def test_an_ending_goes_on_the_nearest_agent(recorded: Recorded, caplog: pytest.LogCaptureFixture) -> None:
    lastword.set_ending("waiting")
    with lastword.agent("outer"), lastword.agent("inner"), lastword.tool("ask"):
        lastword.set_ending("waiting")
        lastword.set_ending("SECRET")  # type: ignore[arg-type]
    assert recorded.values("lastword.ending") == [None, "waiting", None]
    assert len(caplog.messages) == 2


class GraphRecursionError(RecursionError):
    pass


class OutOfStepsError(GraphRecursionError):
    pass


class ExceptionGroup(Exception):
    exceptions = (GraphRecursionError("SECRET"),)


@pytest.mark.parametrize(
    ("error", "kind", "signal"),
    [
        (ValueError("SECRET"), "ValueError", None),
        (ValueError("SECRET: Max turns (3) exceeded"), "ValueError", None),
        (OutOfStepsError("SECRET"), "OutOfStepsError", "recursion_limit"),
        (ExceptionGroup(), "GraphRecursionError", "recursion_limit"),
        (RuntimeError("Exceeded maximum output retries (1) SECRET"), "RuntimeError", "output_retries"),
        (SystemExit(0), None, None),
        (SystemExit("SECRET"), "SystemExit", None),
    ],
)
def test_an_error_passes_through_and_leaves_no_text(
    recorded: Recorded, error: BaseException, kind: str | None, signal: str | None
) -> None:
    with pytest.raises(BaseException) as raised, lastword.agent("support"):
        raise error
    assert raised.value is error
    assert (recorded.values("error.type"), recorded.values("lastword.signal")) == ([kind], [signal])
    assert "SECRET" not in recorded["support"].to_json()


def test_a_tool_name_that_is_text_is_left_out(recorded: Recorded) -> None:
    with lastword.tool("the SECRET plan", id="a SECRET"):
        pass
    assert "SECRET" not in recorded["execute_tool"].to_json()


@dataclasses.dataclass
class Order:
    number: int
    placed: datetime.date = datetime.date(2026, 1, 1)


class Connection:
    pass


class RunContext:
    def __init__(self, tool_call_id: str) -> None:
        self.tool_call_id = tool_call_id


CONNECTION = Connection()


@pytest.mark.parametrize(
    ("first", "second", "equal"),
    [
        ({"a": 1, "b": [2]}, {"b": [2], "a": 1}, True),
        ({"a": 1}, '{ "a":1 }', True),
        ({"a": 1}, {"a": "1"}, False),
        (10**20, 10**20 + 1, False),
        ("\ud800", "\ud800", True),
        ({"a", "b"}, {"b", "a"}, True),
        (b"a", b"b", False),
        (Order(1), Order(1), True),
        (Order(1), Order(1, datetime.date(2026, 1, 2)), False),
        (CONNECTION, CONNECTION, True),
    ],
)
def test_equal_arguments_have_equal_hashes(recorded: Recorded, first: object, second: object, equal: bool) -> None:
    for arguments in (first, second):
        with lastword.tool("look_up", arguments=arguments):
            pass
    one, other = recorded.values("lastword.arguments_hash")
    assert one and other and (one == other) is equal


def test_objects_that_follow_one_another_at_an_address_differ(recorded: Recorded) -> None:
    for _ in range(5):
        lastword.tool(lambda connection: None)(Connection())
    assert len(set(recorded.values("lastword.arguments_hash"))) == 5


def test_what_cannot_be_compared_is_no_evidence_and_is_not_used_up(recorded: Recorded) -> None:
    circular: list[object] = []
    circular.append(circular)
    assert lastword.tool(list)(iter([1, 2])) == [1, 2]
    lastword.tool(len)(circular)
    lastword.tool(lambda: Connection())()
    step("unsaid")
    assert recorded.values("lastword.arguments_hash") == [None] * 4


def test_results_tell_polling_from_a_loop(recorded: Recorded) -> None:
    @lastword.tool
    def poll(context: RunContext, job: int) -> Iterator[str]:
        yield states.pop(0)
        yield "."

    states = ["queued", "queued", "done"]
    for call_id in "abc":
        list(poll(RunContext(call_id), job=1))
    first, second, third = recorded.values("lastword.result_hash")
    assert first == second != third
    assert len(set(recorded.values("lastword.arguments_hash"))) == 1
    assert recorded.values("gen_ai.tool.call.id") == ["a", "b", "c"]
