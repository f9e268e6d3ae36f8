"""OpenAI's Responses API."""

import re

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, first, objects_in
from .format import Format, ModelRequest, forces_tool
from .usage import INPUT, OUTPUT, count_openai_details

_FOR_THE_APPLICATION = (
    "function_call",
    "custom_tool_call",
    "computer_call",
    "local_shell_call",
    "shell_call",
    "apply_patch_call",
    "mcp_approval_request",
)

# Work that OpenAI did on the way to an answer. An item of a type we don't know may be an answer.
_ON_THE_WAY = re.compile(
    r"reasoning|compaction|shell_call|mcp_\w+|(?:web|file|tool)_search_\w+|(?:code_interpreter|clock|video_\w+)_call"
    r"|reasoning_deadline|current_time_reminder|configuration_update|additional_tools|\w+_call_output"
)


def _is_tool_call(item: Json) -> bool:
    kind = item.get("type")
    if item.get("execution") and as_text(kind).endswith("_call"):
        return item.get("execution") == "client"
    hosted = kind == "shell_call" and as_object(item.get("environment")).get("type") == "container_reference"
    return kind in _FOR_THE_APPLICATION and not hosted


def _read_item(item: Json, reply: ModelReply) -> None:
    kind = as_text(item.get("type"))
    # A stream sends each item's text again, whole, when the item ends and when the response does.
    reply.next_part()
    if _is_tool_call(item):
        reply.tool_call(item.get("name") or kind, first(item, "call_id", "id"))
        reply.wrote(first(item, "arguments", "input"), "arguments")
    elif kind == "message":
        for part in objects_in(item.get("content")):
            if part.get("type") == "output_text":
                reply.text(part.get("text"))
            else:
                reply.holds("refusal" if part.get("type") == "refusal" else "answer")
    elif kind == "reasoning":
        for part in objects_in(item.get("content") or item.get("summary")):
            reply.wrote(part.get("text"), "reasoning")
    elif not _ON_THE_WAY.fullmatch(kind):
        reply.holds("answer")


def _image_block(items: list[Json]) -> Json | None:
    """The response completes although its image was withheld. A model that went on has got past that."""
    error = as_object(items[-1].get("error")) if items else {}
    if error.get("code") != "moderation_blocked":
        return None
    stage = as_text(as_object(error.get("moderation_details")).get("moderation_stage"))
    return {"code": "moderation_blocked", "message": f"moderation_stage: {stage}"}


def _read(response: Json, reply: ModelReply) -> None:
    status = response.get("status")
    reply.identify(response.get("id"), response.get("model"))
    if status == "incomplete":
        reply.status_incomplete = True
        status = as_object(response.get("incomplete_details")).get("reason") or status
    reply.choice(0, status)
    items = objects_in(response.get("output"))
    reply.fail(response.get("error") or _image_block(items))
    for item in items:
        _read_item(item, reply)
    if as_text(response.get("output_text")).strip():
        reply.holds("answer")
    if isinstance(usage := response.get("usage"), dict):
        reply.count(INPUT, as_count(usage.get("input_tokens")))
        reply.count(OUTPUT, as_count(usage.get("output_tokens")))
        count_openai_details(reply, usage.get("input_tokens_details"), usage.get("output_tokens_details"))


def _read_chunk(event: Json, reply: ModelReply) -> None:
    match kind := as_text(event.get("type")).removeprefix("response."):
        case "output_text.delta":
            reply.text(event.get("delta"))
        case "function_call_arguments.delta" | "custom_tool_call_input.delta":
            reply.wrote(event.get("delta"), "arguments")
        case "reasoning_text.delta" | "reasoning_summary_text.delta":
            reply.wrote(event.get("delta"), "reasoning")
        case "refusal.delta":
            reply.holds("refusal")
        case "output_item.added" | "output_item.done":
            _read_item(as_object(event.get("item")), reply)
        case "created":
            response = as_object(event.get("response"))
            reply.identify(response.get("id"), response.get("model"))
        case "completed" | "incomplete" | "failed":
            _read({"status": kind, **as_object(event.get("response"))}, reply)
        case "error":
            reply.fail(event)
        case _:
            reply.fail(event.get("error"))


def _request(body: Json, _path: str) -> ModelRequest:
    parts = ("input", "instructions", "prompt", "previous_response_id", "conversation", "tools")
    return ModelRequest(
        model=as_text(body.get("model")) or None,
        stream=body.get("stream") is True,
        max_tokens=as_count(body.get("max_output_tokens")),
        temperature=as_number(body.get("temperature")),
        top_p=as_number(body.get("top_p")),
        tool_choice_forced=forces_tool(body.get("tool_choice")),
        prompt=[body.get(part) for part in parts],
    )


OPENAI_RESPONSES = Format(
    operation="chat",
    provider="openai",
    openai_api="responses",
    request=_request,
    recognizes=lambda body: body.get("object") == "response" or "output" in body or "incomplete_details" in body,
    read=_read,
    read_chunk=_read_chunk,
    has_unfinished_tool_call=lambda body: any(
        _is_tool_call(item) and item.get("status") == "incomplete" for item in objects_in(body.get("output"))
    ),
)
