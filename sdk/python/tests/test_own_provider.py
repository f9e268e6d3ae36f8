"""Beside an application's own OpenTelemetry set-up."""

import json

import pytest
from receiver import Receiver

PROVIDER = """
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
theirs = InMemorySpanExporter()
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(theirs))
trace.set_tracer_provider(provider)
"""

WORK = """
span = trace.get_tracer("shop").start_as_current_span
with span("GET /orders/SECRET", kind=trace.SpanKind.SERVER, attributes={"http.route": "/orders/:id"}):
    with span("beside"): pass
    with span("answer the SECRET question", attributes={"prompt": "SECRET"}), lastword.agent("support"):
        try:
            with span("plan", attributes={"lastword.ending": "waiting"}), lastword.tool("look_up"), span("query"):
                raise KeyError("SECRET")
        except KeyError:
            pass
ended = {span.context.span_id: span for span in theirs.get_finished_spans()}
parent_of = lambda span: span.parent and ended[span.parent.span_id].name
print(json.dumps({span.name: [parent_of(span), span.end_time] for span in ended.values()}))
"""


@pytest.mark.parametrize("order", [PROVIDER + "lastword.setup()", "lastword.setup()" + PROVIDER])
def test_both_get_a_whole_trace_and_lastword_no_text(receiver: Receiver, order: str) -> None:
    result = receiver.python("-c", f"import json, lastword\n{order}{WORK}")
    assert result.stderr == ""
    theirs = json.loads(result.stdout)
    chain = ["query", "execute_tool look_up", "plan", "invoke_agent support", "answer the SECRET question"]
    assert [theirs[name][0] for name in chain] == [*chain[1:], "GET /orders/SECRET"]

    ours = receiver.spans
    assert [span.name for span in ours] == [*chain[1:4], "shop", "/orders/:id"]
    assert all(child.is_child_of(parent) for child, parent in zip(ours, ours[1:], strict=False))
    assert ours[1].attributes == {"lastword.outline": True, "error.type": "KeyError", "lastword.ending": "waiting"}
    assert int(ours[1].sent["endTimeUnixNano"]) < theirs["plan"][1]
    assert b"SECRET" not in b"".join(receiver.bodies)


def test_a_provider_may_come_after_the_first_span(receiver: Receiver) -> None:
    result = receiver.run(f"step('early'){PROVIDER}step('late')\nprint(len(theirs.get_finished_spans()))")
    assert (result.stdout, result.stderr, receiver.names) == ("1\n", "", ["early", "late"])


def test_export_can_be_left_to_the_application(receiver: Receiver) -> None:
    result = receiver.run(f"lastword.setup(export=False){PROVIDER}step('one')\nprint(len(theirs.get_finished_spans()))")
    assert (result.stdout, receiver.requests) == ("1\n", [])


def test_frameworks_find_no_provider_to_write_prompts_to(receiver: Receiver) -> None:
    result = receiver.run("""
        from opentelemetry import trace
        with lastword.agent("outer"), trace.get_tracer("framework").start_as_current_span("its own") as span:
            print(span.is_recording())
            with trace.use_span(trace.INVALID_SPAN):
                step("inner")
    """)
    inner, outer = receiver.spans
    assert result.stdout == "False\n"
    assert inner.is_child_of(outer)


def test_a_proxy_may_change_the_provider_behind_it(receiver: Receiver) -> None:
    receiver.run("""
        from opentelemetry import trace
        from opentelemetry.sdk.trace import TracerProvider
        class Proxy:
            def __getattr__(self, name): return getattr(self.provider, name)
        proxy = Proxy()
        trace.set_tracer_provider(proxy)
        for name in "ab":
            proxy.provider = TracerProvider()
            step(name)
    """)
    assert receiver.names == ["a", "b"]
