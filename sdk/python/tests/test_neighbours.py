"""Beside instrumentation whose spans do not nest with a call's, or that writes on the SDK's."""

import pytest
from receiver import Receiver

SET_UP = """
import contextvars, time
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from lastword._context import start_span
trace.set_tracer_provider(TracerProvider())
def call(name="call", stream=False):
    span = start_span(name, trace.SpanKind.CLIENT, {"gen_ai.request.stream": stream})
    span.end()
    return span
def theirs(scope, **options):
    return trace.get_tracer(scope).start_span("theirs", **options)
def together(one, other):
    print(one.context.trace_id == other.context.trace_id)
"""

# Makes the spans in `chats` those of the runs "a" and "b".
LANGCHAIN_RUNS = """
import sys, types
instrumentor = types.SimpleNamespace(is_instrumented_by_opentelemetry=True, get_span=dict(zip("ab", chats)).get)
module = types.SimpleNamespace(LangChainInstrumentor=lambda: instrumentor)
sys.modules["openinference.instrumentation.langchain"] = module
def generate(run_manager):
    return call()
"""


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("s = theirs('openlit'); together(s, call()); together(s, call())", "True False"),
        ("s = theirs('openlit'); s.end(); together(s, call())", "False"),
        ("s = theirs('database'); together(s, call())", "False"),
        ("s = contextvars.Context().run(theirs, 'openlit'); together(s, call())", "False"),
        ("t = time.time_ns(); c = call(); [together(c, theirs('litellm', start_time=t)) for _ in 'ab']", "True False"),
        ("c = call(); together(c, theirs('litellm'))", "False"),
        (
            "t = time.time_ns(); calls = [call(), call(stream=True)]\n"
            "s = contextvars.Context().run(theirs, 'litellm', start_time=t); [together(s, c) for c in calls]",
            "False True",
        ),
    ],
)
def test_a_call_is_joined_only_to_a_span_of_itself(receiver: Receiver, code: str, printed: str) -> None:
    result = receiver.run(SET_UP + code)
    assert (result.stdout.split(), result.stderr) == (printed.split(), "")


def test_a_tool_inside_a_langchain_step_stays_in_its_trace(receiver: Receiver) -> None:
    code = """
import sys, types
step = theirs("openinference.instrumentation.langchain")
sys.modules["openinference.instrumentation.langchain"] = types.SimpleNamespace(get_current_span=lambda: step)
with lastword.tool("research"):
    together(step, trace.get_current_span())
    together(step, call())
"""
    result = receiver.run(SET_UP + code)
    assert (result.stdout.split(), result.stderr) == (["True", "True"], "")


def test_a_langchain_model_outside_a_chain_gets_its_own_call_and_no_other(receiver: Receiver) -> None:
    code = f"""
chats = [contextvars.Context().run(theirs, "openinference.instrumentation.langchain") for _ in "ab"]
{LANGCHAIN_RUNS}
for made in call(), generate(types.SimpleNamespace(run_id="b")):
    for chat in chats:
        together(chat, made)
"""
    result = receiver.run(SET_UP + code)
    assert (result.stdout.split(), result.stderr) == (["False", "False", "False", "True"], "")


def test_a_request_from_another_task_joins_the_langchain_model_of_its_own_user(receiver: Receiver) -> None:
    code = """
from opentelemetry import context
def as_user(user, work):
    token = context.attach(context.set_value("user", user))
    result = contextvars.copy_context().run(work)
    context.detach(token)
    return result
tracer = trace.get_tracer("openinference.instrumentation.langchain")
chats = [as_user(user, lambda: tracer.start_span("ChatOpenAI")) for user in "ab"]
for made in as_user("b", call), as_user("b", call):
    for chat in chats:
        together(chat, made)
"""
    result = receiver.run(SET_UP + code)
    assert (result.stdout.split(), result.stderr) == (["False", "True", "False", "False"], "")


def test_a_langchain_span_that_another_request_took_is_not_given_twice(receiver: Receiver) -> None:
    code = f"""
tracer = trace.get_tracer("openinference.instrumentation.langchain")
chats = [contextvars.copy_context().run(tracer.start_span, "ChatOpenAI") for _ in "ab"]
{LANGCHAIN_RUNS}
for chat, made in zip(chats, [call(), generate(types.SimpleNamespace(run_id="a"))]):
    together(chat, made)
"""
    result = receiver.run(SET_UP + code)
    assert (result.stdout.split(), result.stderr) == (["True", "True"], "")


def test_what_others_write_on_an_agent_is_not_sent(receiver: Receiver) -> None:
    receiver.run("""
        from opentelemetry import trace
        with lastword.agent("support"):
            span = trace.get_current_span()
            span.set_attributes({"gen_ai.operation.name": "chat", "gen_ai.input.messages": "SECRET", "note": "SECRET"})
            span.set_attribute("lastword.prompt_version", "7")
            span.set_status(trace.StatusCode.ERROR)
    """)
    [agent] = receiver.spans
    assert agent.sent["status"] == {"code": 0}
    assert agent.attributes == {
        "gen_ai.agent.name": "support",
        "gen_ai.operation.name": "invoke_agent",
        "lastword.prompt_version": "7",
    }
