"""Ollama's own API. Its streams are lines of JSON."""

from dataclasses import replace

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, first, objects_in
from .format import Format, ModelRequest
from .usage import INPUT, OUTPUT


def _read_chunk(chunk: Json, reply: ModelReply) -> None:
    reply.fail(chunk.get("error"))
    if not isinstance(done := chunk.get("done"), bool):
        return
    message = as_object(chunk.get("message"))
    reply.identify(None, chunk.get("model"))
    reply.choice(0, (chunk.get("done_reason") or "other") if done else None)
    reply.wrote(message.get("thinking") or chunk.get("thinking"), "reasoning")
    reply.text(message.get("content") or chunk.get("response"))
    if chunk.get("image"):
        reply.holds("answer")
    for call in objects_in(message.get("tool_calls")):
        reply.tool_call(as_object(call.get("function")).get("name"), call.get("id"))
    if done:
        reply.count(INPUT, as_count(chunk.get("prompt_eval_count")))
        reply.count(OUTPUT, as_count(chunk.get("eval_count")))


def _read(body: Json, reply: ModelReply) -> None:
    _read_chunk(body, reply)
    # It gives up on a model that repeats one token, and sends what it has.
    if body.get("done") is False:
        reply.choice(0, "incomplete")


def _request(body: Json, path: str) -> ModelRequest:
    options = as_object(body.get("options"))
    return ModelRequest(
        model=as_text(body.get("model")) or None,
        stream=body.get("stream") is not False,
        max_tokens=as_count(options.get("num_predict")),
        temperature=as_number(options.get("temperature")),
        top_p=as_number(options.get("top_p")),
        tool_choice_forced=False,
        prompt=[body.get("system"), first(body, "messages", "prompt"), body.get("tools")],
    )


OLLAMA_CHAT = Format(
    operation="chat",
    provider="ollama",
    request=_request,
    recognizes=lambda body: isinstance(body.get("done"), bool) and "model" in body,
    read=_read,
    read_chunk=_read_chunk,
)

OLLAMA_GENERATE = replace(OLLAMA_CHAT, operation="text_completion")
