"""Bedrock's Converse and ConverseStream. An event is `{its type: its payload}`, as boto3 gives it."""

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, first, objects_in
from .format import Format, ModelRequest
from .paths import model_in
from .usage import CACHE_READ, CACHE_WRITE, CACHE_WRITE_HOUR, OUTPUT, count_uncached


def _read_block(block: Json, reply: ModelReply) -> None:
    """A block, its start and its delta each have one key. One that we don't know may be an answer."""
    if "text" in block:
        reply.text(block["text"])
    elif isinstance(tool := block.get("toolUse"), dict):
        # Bedrock runs a `server_tool_use` itself.
        if tool.get("name") and tool.get("type") != "server_tool_use":
            reply.tool_call(tool["name"], tool.get("toolUseId"))
        reply.wrote(tool.get("input"), "arguments")
    elif isinstance(reasoning := block.get("reasoningContent"), dict):
        reply.wrote(as_object(reasoning.get("reasoningText", reasoning)).get("text"), "reasoning")
    elif block and "toolResult" not in block:
        reply.holds("answer")


def _read_usage(usage: Json, reply: ModelReply) -> None:
    reply.count(CACHE_READ, as_count(first(usage, "cacheReadInputTokens", "cacheReadInputTokenCount")))
    reply.count(CACHE_WRITE, as_count(first(usage, "cacheWriteInputTokens", "cacheWriteInputTokenCount")))
    count_uncached(reply, as_count(usage.get("inputTokens")))
    reply.count(OUTPUT, as_count(usage.get("outputTokens")))
    for written in objects_in(usage.get("cacheDetails")):
        if written.get("ttl") == "1h":
            reply.count(CACHE_WRITE_HOUR, as_count(written.get("inputTokens")) or None)


def _read_metadata(body: Json, reply: ModelReply) -> None:
    _read_usage(as_object(body.get("usage")), reply)
    routed_to = as_object(as_object(body.get("trace")).get("promptRouter")).get("invokedModelId")
    # An ARN also holds the account's number.
    reply.switch_to(as_text(routed_to).rpartition("/")[2])


def _read(body: Json, reply: ModelReply) -> None:
    reply.choice(0, body.get("stopReason"))
    for block in objects_in(as_object(as_object(body.get("output")).get("message")).get("content")):
        reply.next_part()
        _read_block(block, reply)
    _read_metadata(body, reply)


def _read_chunk(event: Json, reply: ModelReply) -> None:
    for kind, sent in event.items():
        payload = as_object(sent)
        match kind:
            case "contentBlockDelta":
                _read_block(as_object(payload.get("delta")), reply)
            case "contentBlockStart":
                _read_block(as_object(payload.get("start")), reply)
            case "messageStart" | "messageStop":
                reply.choice(0, payload.get("stopReason"))
            case "metadata":
                _read_metadata(payload, reply)
            case _ if kind.endswith("Exception"):
                reply.fail({"code": kind, "message": first(payload, "message", "Message")})


def _request(body: Json, path: str) -> ModelRequest:
    config = as_object(body.get("inferenceConfig"))
    tools = as_object(body.get("toolConfig"))
    choice = as_object(tools.get("toolChoice"))
    return ModelRequest(
        model=model_in(path),
        stream=path.endswith("-stream"),
        max_tokens=as_count(config.get("maxTokens")),
        temperature=as_number(config.get("temperature")),
        top_p=as_number(config.get("topP")),
        tool_choice_forced="any" in choice or "tool" in choice,
        prompt=[*(body.get(part) for part in ("messages", "system", "promptVariables", "guardrailConfig")), tools],
    )


BEDROCK_CONVERSE = Format(
    operation="chat",
    provider="aws.bedrock",
    request=_request,
    recognizes=lambda body: "stopReason" in body and "output" in body,
    read=_read,
    read_chunk=_read_chunk,
)
