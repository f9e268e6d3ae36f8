"""What an agent loop should do with a reply."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ._error_meaning import is_retryable, meaning_of_error
from ._errors import evidence_of
from ._finish_words import flags_of, meaning_of, worst_word
from ._formats import format_of
from ._plain import camel_cased, plain
from ._reply import ModelReply
from ._tables import THROWN_ENDINGS
from ._values import as_object
from ._warn import safely, warn_once

Action = Literal["run_tools", "resume", "cut_off", "declined", "empty", "failed", "answer"]

_ACTION_BY_ERROR: dict[str, Action] = {
    "truncated": "cut_off",
    "finish_missing": "cut_off",
    "refusal": "declined",
    "content_filter": "declined",
}


@dataclass(frozen=True, slots=True)
class NextStep:
    """What to do with a reply, and the outcome fields that a loop needs to do it."""

    action: Action
    """
    - `run_tools`: run the tool calls and send their results back.
    - `resume`: the turn is paused. Send the reply back as it is, with no new user message.
    - `cut_off`: the reply is not whole. Its text is not an answer, and its tool calls must not run.
    - `declined`: the model refused or the provider blocked. The same request will be declined again.
    - `empty`: neither text nor a tool call came back.
    - `failed`: the provider reported an error, or this is not a reply.
    - `answer`: the text is the answer.
    """
    finish_raw: str | None = None
    """The provider's own finish word."""
    error_kind: str | None = None
    """Such as `rate_limit`, `quota` or `context_length`."""
    retryable: bool = False
    """The same request may pass later."""
    retry_after_ms: int | None = None
    """The wait that the provider asked for."""


def _is_declined(reply: ModelReply, word: str | None) -> bool:
    flags = flags_of(word) if word else ()
    return reply.prompt_blocked or "refusal" in (reply.output or ()) or "refusal" in flags or "blocked" in flags


def _action_of(reply: ModelReply, word: str | None, has_unfinished_tool_call: bool) -> Action:
    flags = flags_of(word) if word else ()
    output = reply.output or ()
    if _is_declined(reply, word):
        return "declined"
    if "finish_error" in flags:
        return "failed"
    if "truncated" in flags or "finish_missing" in flags or has_unfinished_tool_call:
        return "cut_off"
    paused = word is not None and (word == "compaction" or meaning_of(word) == "paused")
    if (("incomplete" in flags or reply.status_incomplete) and not paused) or word in ("in_progress", "queued"):
        return "cut_off"
    if "tool_call" in output:
        return "run_tools"
    if paused:
        return "resume"
    # A finish that announces tool calls, with none there, leaves nothing to run and nothing to show.
    return "answer" if "answer" in output else "empty"


def _step_after_error(sent: object, word: str | None = None, declined: bool = False) -> NextStep:
    error = evidence_of(sent)
    meaning = meaning_of_error(error)
    return NextStep(
        action="declined" if declined else _ACTION_BY_ERROR.get(meaning, "failed"),
        finish_raw=word,
        error_kind=None if meaning in THROWN_ENDINGS else meaning,
        retryable=is_retryable(error, meaning),
        retry_after_ms=error.retry_after_ms,
    )


def _is_unread(sent: object) -> bool:
    """Reading a stream, or the body in one of boto3's responses, would take it from the application."""
    if isinstance(sent, Mapping):
        return "ResponseMetadata" in sent and ("stream" in sent or "body" in sent)
    return any(hasattr(type(sent), name) for name in ("__await__", "__aiter__", "__next__", "__enter__", "__aenter__"))


def _step_after(sent: object) -> NextStep:
    if isinstance(sent, BaseException):
        return _step_after_error(sent)
    if _is_unread(sent):
        warn_once(
            "next_step() takes a whole reply. Await the call, take a stream helper's final reply, "
            "or parse the body that invoke_model gave."
        )
        return NextStep("failed")
    body = as_object(plain(sent))
    if "candidates" in body or "prompt_feedback" in body:
        body = as_object(camel_cased(body))
    api = format_of(body)
    if api is None:
        return _step_after_error(body["error"]) if body.get("error") else NextStep("failed")
    reply = ModelReply()
    api.read(body, reply)
    word = worst_word(reply.finish_words)
    if reply.error is not None:
        return _step_after_error(reply.error, word, _is_declined(reply, word))
    return NextStep(_action_of(reply, word, api.has_unfinished_tool_call(body)), word)


def next_step(reply: object) -> NextStep:
    """Says what an agent loop should do with a whole reply, or with an error that a client raised.

    It takes the objects of `openai`, `anthropic`, `google-genai`, `ollama` and `litellm`, the dicts of `boto3`, and any
    of their APIs' parsed JSON. It needs no set-up and never raises.
    """
    with safely:
        return _step_after(reply)
    return NextStep("failed")
