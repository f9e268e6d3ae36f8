"""Anthropic's Messages API, also as Vertex and Bedrock serve it."""

import re
from collections import Counter

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, objects_in
from .format import Format, ModelRequest, forces_tool
from .paths import model_in
from .usage import CACHE_READ, CACHE_WRITE, CACHE_WRITE_HOUR, OUTPUT, REASONING, count_uncached

# Work that Anthropic did on the way to an answer. A block of a type we don't know may be an answer.
_ON_THE_WAY = re.compile(r"(?:redacted_)?thinking|\w+_tool_(?:use|result|listing)")


def _read_block(block: Json, reply: ModelReply) -> None:
    kind = as_text(block.get("type"))
    reply.next_part()
    if kind == "text":
        reply.text(block.get("text"))
    elif kind == "tool_use":
        reply.tool_call(block.get("name"), block.get("id"))
    elif kind == "thinking":
        reply.wrote(block.get("thinking"), "reasoning")
    elif kind == "fallback":
        reply.switch_to(as_object(block.get("to")).get("model"))
    elif not _ON_THE_WAY.fullmatch(kind):
        reply.holds("answer")


def _read_usage(usage: object, reply: ModelReply) -> None:
    if not isinstance(usage, dict):
        return
    reply.count(CACHE_READ, as_count(usage.get("cache_read_input_tokens")))
    reply.count(CACHE_WRITE, as_count(usage.get("cache_creation_input_tokens")))
    count_uncached(reply, as_count(usage.get("input_tokens")))
    reply.count(OUTPUT, as_count(usage.get("output_tokens")))
    for_an_hour = as_object(usage.get("cache_creation")).get("ephemeral_1h_input_tokens")
    reply.count(CACHE_WRITE_HOUR, as_count(for_an_hour) or None)
    reply.count(REASONING, as_count(as_object(usage.get("output_tokens_details")).get("thinking_tokens")))
    if iterations := objects_in(usage.get("iterations")):
        _read_iterations(iterations, reply)


def _read_iterations(iterations: list[Json], reply: ModelReply) -> None:
    compaction: Counter[str] = Counter()
    for iteration in iterations:
        if iteration.get("type") == "compaction":
            _read_usage(iteration, part := ModelReply())
            compaction.update(part.usage)
        elif iteration.get("type") == "fallback_message":
            reply.switch_to(iteration.get("model"))
    reply.compaction = compaction


def _read(message: Json, reply: ModelReply) -> None:
    if message.get("type") == "error":
        reply.fail(message)
        return
    reply.identify(message.get("id"), message.get("model"))
    reply.choice(0, message.get("stop_reason"))
    reply.text(message.get("content"))
    for block in objects_in(message.get("content")):
        _read_block(block, reply)
    # Where a turn can be resumed, the block that was cut off is kept apart.
    if any(block.get("text") for block in objects_in(message.get("incomplete_content"))):
        reply.holds("answer")
    _read_usage(message.get("usage"), reply)


def _read_chunk(event: Json, reply: ModelReply) -> None:
    match event.get("type"):
        case "content_block_delta":
            delta = as_object(event.get("delta"))
            if "text" in delta:
                reply.text(delta["text"])
            elif "thinking" in delta:
                reply.wrote(delta["thinking"], "reasoning")
            else:
                reply.wrote(delta.get("partial_json"), "arguments")
        case "content_block_start":
            _read_block(as_object(event.get("content_block")), reply)
        case "message_start":
            _read(as_object(event.get("message")), reply)
        case "message_delta":
            reply.choice(0, as_object(event.get("delta")).get("stop_reason"))
            _read_usage(event.get("usage"), reply)
        case "error":
            reply.fail(event)


def _request(body: Json, path: str) -> ModelRequest:
    return ModelRequest(
        model=as_text(body.get("model")) or model_in(path),
        stream=body.get("stream") is True,
        max_tokens=as_count(body.get("max_tokens")),
        temperature=as_number(body.get("temperature")),
        top_p=as_number(body.get("top_p")),
        tool_choice_forced=forces_tool(body.get("tool_choice")),
        prompt=[body.get(part) for part in ("messages", "system", "thread", "tools")],
    )


def _has_unfinished_tool_call(body: Json) -> bool:
    """A tool's input is parsed as far as it got, so only the stop reason says that it is whole."""
    blocks = objects_in(body.get("content"))
    return not body.get("stop_reason") and bool(blocks) and blocks[-1].get("type") == "tool_use"


ANTHROPIC = Format(
    operation="chat",
    provider="anthropic",
    request=_request,
    recognizes=lambda body: body.get("type") == "message" or "stop_reason" in body,
    read=_read,
    read_chunk=_read_chunk,
    has_unfinished_tool_call=_has_unfinished_tool_call,
)
