"""`generateContent`, on the Gemini API and on Vertex."""

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, first, objects_in, total
from .format import Format, ModelRequest
from .paths import model_in
from .usage import CACHE_READ, INPUT, OUTPUT, REASONING, count_modalities

_OTHER_ANSWERS = ("inlineData", "fileData", "executableCode", "codeExecutionResult", "audioTranscription")


def _read_part(part: Json, reply: ModelReply) -> None:
    if isinstance(call := part.get("functionCall"), dict):
        reply.tool_call(call.get("name"), call.get("id"))
    elif part.get("thought"):
        reply.wrote(part.get("text"), "reasoning")
    elif text := part.get("text"):
        reply.text(text)
    elif first(part, *_OTHER_ANSWERS) is not None:
        reply.holds("answer")


def _read_usage(usage: Json, reply: ModelReply) -> None:
    thoughts = as_count(usage.get("thoughtsTokenCount"))
    reply.count(INPUT, total(usage.get("promptTokenCount"), usage.get("toolUsePromptTokenCount")))
    # Gemini leaves out a count of zero.
    reply.count(OUTPUT, (as_count(usage.get("candidatesTokenCount")) or 0) + (thoughts or 0))
    reply.count(CACHE_READ, as_count(usage.get("cachedContentTokenCount")))
    reply.count(REASONING, thoughts)
    count_modalities(
        reply,
        read=usage.get("promptTokensDetails"),
        cached=usage.get("cacheTokensDetails"),
        written=usage.get("candidatesTokensDetails"),
    )


def _read(body: Json, reply: ModelReply) -> None:
    """A chunk has the shape of a whole reply."""
    if error := body.get("error"):
        reply.fail(error)
        return
    reply.identify(body.get("responseId"), body.get("modelVersion"))
    reply.begin()
    # The same words block a prompt here and an answer under a candidate.
    reason = as_text(as_object(body.get("promptFeedback")).get("blockReason"))
    if reason and not reason.endswith("_UNSPECIFIED"):
        reply.prompt_blocked = True
        reply.choice(0, reason)
    for position, candidate in enumerate(objects_in(body.get("candidates"))):
        index = candidate.get("index")
        reply.choice(position if index is None else index, candidate.get("finishReason"))
        for part in objects_in(as_object(candidate.get("content")).get("parts")):
            _read_part(part, reply)
    usage = body.get("usageMetadata")
    if isinstance(usage, dict) and usage.get("promptTokenCount") is not None:
        _read_usage(usage, reply)


def _request(body: Json, path: str) -> ModelRequest:
    """Google takes a field's name in either case, and clients mix the two."""
    config = as_object(first(body, "generationConfig", "generation_config"))
    tool_config = as_object(first(body, "toolConfig", "tool_config"))
    calling = as_object(first(tool_config, "functionCallingConfig", "function_calling_config"))
    return ModelRequest(
        model=model_in(path),
        stream="streamGenerateContent" in path,
        max_tokens=as_count(first(config, "maxOutputTokens", "max_output_tokens")),
        temperature=as_number(config.get("temperature")),
        top_p=as_number(first(config, "topP", "top_p")),
        tool_choice_forced=as_text(calling.get("mode")).upper() == "ANY",
        prompt=[
            body.get("contents"),
            first(body, "systemInstruction", "system_instruction"),
            first(body, "cachedContent", "cached_content"),
            first(body, "safetySettings", "safety_settings"),
            body.get("tools"),
        ],
    )


GEMINI = Format(
    operation="generate_content",
    provider="gcp.gemini",
    request=_request,
    recognizes=lambda body: "candidates" in body or "promptFeedback" in body or "usageMetadata" in body,
    read=_read,
    read_chunk=_read,
)
