"""The attributes by which a call's span tells how it ended. The server classifies them; none holds text."""

import re

from opentelemetry.util.types import AttributeValue

from ._error_meaning import meaning_of_error
from ._errors import aws_error_of, evidence_of
from ._finish_words import flags_of, meaning_of
from ._formats import Format, ModelRequest
from ._formats.usage import OUTPUT
from ._reply import ModelReply
from ._tables import THROWN_ENDINGS

Attributes = dict[str, AttributeValue]

_MAX_LABEL_LENGTH = 200
_RESPONSE_ID = re.compile(r"\S{1,200}")


def request_attributes(api: Format, request: ModelRequest) -> Attributes:
    """All but the provider and its address."""
    attributes: dict[str, AttributeValue | None] = {
        "gen_ai.operation.name": api.operation,
        "gen_ai.request.model": request.model and request.model[:_MAX_LABEL_LENGTH],
        "gen_ai.request.max_tokens": request.max_tokens,
        "gen_ai.request.temperature": request.temperature,
        "gen_ai.request.top_p": request.top_p,
        "gen_ai.request.stream": request.stream,
        "openai.api.type": api.openai_api,
        "lastword.tool_choice_forced": request.tool_choice_forced or None,
    }
    return {key: value for key, value in attributes.items() if value is not None}


def _reply_attributes(reply: ModelReply) -> Attributes:
    attributes: Attributes = {f"gen_ai.usage.{name}": tokens for name, tokens in reply.usage.items()}
    for name, tokens in reply.compaction.items():
        attributes[f"lastword.compaction.{name}"] = tokens
    if reply.model_switched:
        attributes["lastword.model_switched"] = True
    if isinstance(reply.id, str) and _RESPONSE_ID.fullmatch(reply.id):
        attributes["gen_ai.response.id"] = reply.id
    if isinstance(reply.model, str) and reply.model:
        attributes["gen_ai.response.model"] = reply.model[:_MAX_LABEL_LENGTH]
    if words := reply.finish_words:
        attributes["gen_ai.response.finish_reasons"] = words
    if reply.tools:
        attributes["lastword.tool_call.names"] = [name for name, _ in reply.tools]
        if any(call_id for _, call_id in reply.tools):
            attributes["lastword.tool_call.ids"] = [call_id for _, call_id in reply.tools]
    return attributes


def _error_attributes(sent: object, in_reply: bool) -> Attributes:
    error = evidence_of(sent)
    meaning = meaning_of_error(error)
    attributes: dict[str, AttributeValue | None] = {
        "lastword.error.names": [error.class_name, *error.codes] if error.class_name else error.codes,
        "lastword.error.phrases": error.phrases,
        "lastword.error.status": error.status,
    }
    # A user who presses Stop has not made the call fail, and nor has a cut-off that came as an error.
    if meaning != "cancelled" and meaning not in THROWN_ENDINGS:
        attributes["error.type"] = error.class_name or next(iter(error.codes), meaning)
        attributes["http.response.status_code"] = None if in_reply else error.status
    present: Attributes = {key: value for key, value in attributes.items() if value}
    if error.retry_after_ms is not None:
        present["lastword.retry_after_ms"] = error.retry_after_ms
    return present


def _may_be_cut(reply: ModelReply, max_tokens: int | None) -> bool:
    """Most answers end well, and need not be read."""
    if max_tokens and reply.usage.get(OUTPUT, 0) >= max_tokens:
        return True
    return not reply.finished or any(meaning_of(word) not in ("stop", "toolCalls") for word in reply.finish_words)


def attributes_of(
    reply: ModelReply,
    *,
    max_tokens: int | None = None,
    streamed: bool = False,
    cancelled: bool = False,
    thrown: object = None,
) -> Attributes:
    """How a call ended. Its span has failed if these hold `error.type`.

    `streamed` says that the response is a stream and was opened, and `cancelled` that the caller stopped the call.
    `thrown` is the exception that ended it, or the `Rejection` that it got.
    """
    # Cancelled tasks, closed generators and Ctrl-C.
    if isinstance(thrown, BaseException) and not isinstance(thrown, Exception):
        cancelled, thrown = True, None
    # botocore raises a stream's error event.
    in_reply = reply.error is not None or (streamed and bool(aws_error_of(thrown)))
    error = thrown if reply.error is None else reply.error
    signs = {
        "blank": reply.output is not None and not reply.output,
        "prompt_blocked": reply.prompt_blocked,
        "status_incomplete": reply.status_incomplete,
        "stream_opened": streamed,
        "finished": in_reply or reply.finished,
        "cancelled": cancelled,
        "error": error is not None and not in_reply,
        "error_in_reply": in_reply,
    }
    attributes = _reply_attributes(reply)
    if words := [*sorted(reply.output or ()), *(word for word, seen in signs.items() if seen)]:
        attributes["lastword.evidence"] = words
    if error is not None:
        attributes.update(_error_attributes(error, in_reply))
    if _may_be_cut(reply, max_tokens) and reply.repeats():
        attributes["lastword.repetition"] = True
    return attributes


def ended_badly(reply: ModelReply, *, thrown: object = None) -> bool:
    """Whether the application has a reason to send the request again."""
    if thrown is not None or reply.error is not None or reply.prompt_blocked or not reply.finished:
        return True
    return not reply.output or "refusal" in reply.output or any(map(flags_of, reply.finish_words))
