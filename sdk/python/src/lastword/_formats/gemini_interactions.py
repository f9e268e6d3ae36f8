"""Gemini's Interactions API, whose finish word is its status."""

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, first, objects_in, total
from .format import Format, ModelRequest, forces_tool
from .usage import CACHE_READ, INPUT, OUTPUT, REASONING, count_modalities


def _read_content(content: Json, reply: ModelReply) -> None:
    kind = content.get("type")
    if kind == "text":
        reply.text(content.get("text"))
    elif kind == "arguments_delta":
        reply.wrote(content.get("arguments"), "arguments")
    elif kind in ("image", "audio", "video", "document"):
        reply.holds("answer")


def _read_step(step: Json, reply: ModelReply) -> None:
    reply.next_part()
    if step.get("type") == "function_call":
        reply.tool_call(step.get("name"), step.get("id"))
    elif step.get("type") == "model_output":
        for content in objects_in(step.get("content")):
            _read_content(content, reply)


def _last_turn(steps: list[Json]) -> list[Json]:
    """The steps can include the earlier turns."""
    inputs = [at for at, step in enumerate(steps) if step.get("type") in ("user_input", "function_result")]
    return steps[inputs[-1] + 1 :] if inputs else steps


def _read(interaction: Json, reply: ModelReply) -> None:
    status = interaction.get("status")
    reply.identify(interaction.get("id"), interaction.get("model"))
    reply.choice(0, status)
    if status == "failed" and (errors := objects_in(interaction.get("errors"))):
        reply.fail(errors[0])
    for step in _last_turn(objects_in(interaction.get("steps"))):
        _read_step(step, reply)
    if isinstance(usage := interaction.get("usage"), dict):
        reply.count(INPUT, total(usage.get("total_input_tokens"), usage.get("total_tool_use_tokens")))
        reply.count(OUTPUT, total(usage.get("total_output_tokens"), usage.get("total_thought_tokens")))
        reply.count(CACHE_READ, as_count(usage.get("total_cached_tokens")))
        reply.count(REASONING, as_count(usage.get("total_thought_tokens")))
        count_modalities(
            reply,
            read=usage.get("input_tokens_by_modality"),
            cached=usage.get("cached_tokens_by_modality"),
            written=usage.get("output_tokens_by_modality"),
        )


def _read_chunk(event: Json, reply: ModelReply) -> None:
    match event.get("event_type"):
        case "step.delta":
            _read_content(as_object(event.get("delta")), reply)
        case "step.start":
            _read_step(as_object(event.get("step")), reply)
        case "interaction.created":
            _read({**as_object(event.get("interaction")), "status": None}, reply)
        case "interaction.completed":
            _read(as_object(event.get("interaction")), reply)
        case "interaction.status_update" if event.get("status") != "in_progress":
            _read(event, reply)
        case "error":
            reply.fail(event.get("error") or event)


def _request(body: Json, _path: str) -> ModelRequest:
    config = as_object(body.get("generation_config"))
    parts = ("input", "system_instruction", "previous_interaction_id", "safety_settings", "tools")
    return ModelRequest(
        model=as_text(first(body, "model", "agent")) or None,
        stream=body.get("stream") is True,
        max_tokens=as_count(config.get("max_output_tokens")),
        temperature=as_number(config.get("temperature")),
        top_p=as_number(config.get("top_p")),
        tool_choice_forced=forces_tool(config.get("tool_choice")),
        prompt=[body.get(part) for part in parts],
    )


GEMINI_INTERACTIONS = Format(
    operation="chat",
    provider="gcp.gemini",
    request=_request,
    recognizes=lambda body: "status" in body and "steps" in body,
    read=_read,
    read_chunk=_read_chunk,
)
