"""Agents, tools, guardrails, and what their calls belong to."""

from collections.abc import Callable
from typing import Any, TypeGuard, get_args, overload

from opentelemetry import context as otel
from opentelemetry.trace import SpanKind

from ._context import Surroundings, start_span, surroundings_of
from ._scope import Call, Function, Scope, Visit
from ._tables import Ending
from ._tool_hash import arguments_hash, result_hash
from ._values import is_short_code
from ._warn import safely, warn_once

# What frameworks pass to a tool beside the model's arguments. It is new for each use, and may hold the call's id.
_FRAMEWORK_CONTEXTS = {"RunContext", "RunContextWrapper", "ToolContext", "ToolRuntime", "ReadonlyContext"}
_UNKNOWN = object()
_ENDINGS = get_args(Ending)


def _labelled(session: object, user: object, prompt_version: object, agent_name: object = None) -> Surroundings:
    given = {
        "gen_ai.conversation.id": session,
        "user.id": user,
        "lastword.prompt_version": prompt_version,
        "gen_ai.agent.name": agent_name,
    }
    outer = surroundings_of(otel.get_current())
    labels = {key: str(value) for key, value in given.items() if value is not None}
    return outer._replace(labels={**outer.labels, **labels})


def context(*, session: object = None, user: object = None, prompt_version: object = None) -> Scope[Visit]:
    """Puts these values, as text, on every span that the SDK starts inside. Use ids, not names or addresses."""
    return Scope(Visit, lambda visit, _: visit._begin(_labelled(session, user, prompt_version)))


@overload
def agent(name: Function, /) -> Function: ...
@overload
def agent(
    name: str | None = None, *, session: object = None, user: object = None, prompt_version: object = None
) -> Scope[Visit]: ...
def agent(
    name: str | Callable[..., Any] | None = None,
    *,
    session: object = None,
    user: object = None,
    prompt_version: object = None,
) -> object:
    """Runs an agent's loop in a span, so that its calls and tools are one trace and the loop can be checked.

    The name becomes the `operation` of the calls inside. A decorator takes the function's name by default.
    """
    if _is_function(name):
        return agent(session=session, user=user, prompt_version=prompt_version)(name)

    def begin(visit: Visit, call: Call | None) -> None:
        known_as = name or (call.name if call else "agent")
        inside = _labelled(session, user, prompt_version, known_as)
        parent = inside.applied_to(otel.get_current())
        attributes = {"gen_ai.operation.name": "invoke_agent"}
        span = start_span(f"invoke_agent {known_as}", SpanKind.INTERNAL, attributes, parent)
        visit._begin(inside._replace(agent=span, step=span), span)

    return Scope(Visit, begin)


class ToolUse(Visit):
    """What `with lastword.tool(...)` gives."""

    def __init__(self) -> None:
        super().__init__()
        self._arguments_hash: str | None = None
        self._result_hash: str | None = ""

    def set_result(self, result: object) -> None:
        """Only a hash is sent. With it, polling until something changes is not taken for a loop."""
        self._result_hash = result_hash(result)

    def _produced(self, value: object) -> None:
        if self._arguments_hash and self._result_hash is not None:
            self._result_hash = result_hash(value, self._result_hash)

    def _end(self, error: BaseException | None = None) -> None:
        # A result that cannot be compared may have changed, so then there is no evidence of a loop.
        if self._span and self._arguments_hash and self._result_hash is not None:
            with safely:
                self._span.set_attribute("lastword.arguments_hash", self._arguments_hash)
                if self._result_hash:
                    self._span.set_attribute("lastword.result_hash", self._result_hash)
        super()._end(error)


@overload
def tool(name: Function, /) -> Function: ...
@overload
def tool(name: str | None = None, *, id: str | None = None, arguments: object = ...) -> Scope[ToolUse]: ...
def tool(
    name: str | Callable[..., Any] | None = None, *, id: str | None = None, arguments: object = _UNKNOWN
) -> object:
    """Runs a tool in a span. Of its arguments and its result, only keyed hashes are sent.

    Args:
        name: A decorator takes the function's name by default.
        id: The id of the model's tool call. With it, a use is matched exactly to the call that asked for it.
        arguments: What the model passed, as a value or as JSON text. A decorator takes the function's arguments.
    """
    if _is_function(name):
        return tool(id=id, arguments=arguments)(name)

    def begin(use: ToolUse, call: Call | None) -> None:
        passed, call_id = _read_call(call) if call else (_UNKNOWN, None)
        # The name often comes straight from the model, which can write anything there.
        given = {"gen_ai.tool.name": name or (call and call.name), "gen_ai.tool.call.id": id or call_id}
        attributes = {key: value for key, value in given.items() if is_short_code(value)}
        title = f"execute_tool {attributes.get('gen_ai.tool.name', '')}".rstrip()
        span = start_span(title, SpanKind.INTERNAL, {"gen_ai.operation.name": "execute_tool", **attributes})
        use._begin(surroundings_of(otel.get_current())._replace(step=span), span)
        known = passed if arguments is _UNKNOWN else arguments
        if known is not _UNKNOWN and span.is_recording():
            use._arguments_hash = arguments_hash(known)

    return Scope(ToolUse, begin)


def _is_function(value: object) -> TypeGuard[Callable[..., Any]]:
    return callable(value) or isinstance(value, classmethod)


def _is_framework_context(value: object) -> bool:
    return any(kind.__name__ in _FRAMEWORK_CONTEXTS for kind in type(value).__mro__)


def _read_call(call: Call) -> tuple[object, object]:
    """The model's arguments, and the id of its tool call if a framework passed that along."""
    passed, call_id = {}, None
    for key, value in [*enumerate(call.args), *call.kwargs.items()]:
        if _is_framework_context(value):
            call_id = getattr(value, "tool_call_id", None) or getattr(value, "function_call_id", None)
        else:
            passed[str(key)] = value
    return passed, call_id


def record_guardrail_block(rule: str) -> None:
    """Records that the application's own guardrail blocked a request or an answer. `rule` names the check."""
    with safely:
        attributes = {"lastword.guardrail": str(rule), "lastword.block_source": "zespan_guardrail"}
        start_span(f"guardrail {rule}", SpanKind.INTERNAL, {**attributes, "lastword.blocked": True}).end()


def set_ending(ending: Ending) -> None:
    """States how the run ends, where the spans would not show it. Call it inside `agent`; the last call counts."""
    with safely:
        span = surroundings_of(otel.get_current()).agent
        if ending not in _ENDINGS:
            warn_once(f"set_ending() was ignored: an ending is one of {', '.join(_ENDINGS)}.")
        elif span is None:
            warn_once("set_ending() was ignored: call it inside lastword.agent().")
        else:
            span.set_attribute("lastword.ending", ending)
