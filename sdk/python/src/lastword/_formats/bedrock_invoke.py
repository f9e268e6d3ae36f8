"""Bedrock's InvokeModel, streamed or not, where each maker's model keeps a format of its own."""

from base64 import b64decode

from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, first, objects_in, parsed
from .anthropic import ANTHROPIC
from .bedrock_converse import BEDROCK_CONVERSE
from .format import Format, ModelRequest, forces_tool
from .openai_chat import OPENAI_CHAT
from .paths import model_in
from .usage import INPUT, OUTPUT

# Where Titan, Mistral and Cohere list their completions, and where those and Llama put the text and the finish.
_LISTS = ("results", "outputs", "generations")
_TEXTS = ("outputText", "generation", "completion", "text")
_FINISHES = ("completionReason", "stop_reason", "finish_reason")
_LIMITS = ("max_tokens", "max_completion_tokens", "maxTokens", "max_new_tokens", "maxTokenCount", "max_gen_len")
_GUARDRAIL = "amazon-bedrock-guardrailAction"


def _read_completions(body: Json, reply: ModelReply) -> None:
    for position, completion in enumerate(objects_in(first(body, *_LISTS) or body)):
        text, finish = first(completion, *_TEXTS), first(completion, *_FINISHES)
        for call in objects_in(completion.get("tool_calls")):
            reply.tool_call(call.get("name"), None)
        # A format that we don't know must not look like a blank answer.
        if text is None and finish is None:
            continue
        reply.choice(position, finish)
        reply.text(text)
        reply.count(OUTPUT, as_count(first(completion, "tokenCount", "generation_token_count")))
    reply.count(INPUT, as_count(first(body, "inputTextTokenCount", "prompt_token_count")))


def _read_choices(body: Json, reply: ModelReply) -> None:
    """Mistral and DeepSeek call the finish `stop_reason`."""
    choices = [
        {**choice, "finish_reason": first(choice, "finish_reason", "stop_reason")}
        for choice in objects_in(body["choices"])
    ]
    OPENAI_CHAT.read({**body, "choices": choices}, reply)


def _read_additions(body: Json, reply: ModelReply) -> None:
    """What Bedrock adds to the model's own reply."""
    if body.get(_GUARDRAIL) == "INTERVENED":
        # As a choice of its own, so that the model's finish word cannot replace it.
        reply.choice(-1, "INTERVENED")
    if isinstance(metrics := body.get("amazon-bedrock-invocationMetrics"), dict):
        reply.closed = True
        # The model's own input count, where it gave one, includes the cache.
        reply.count(INPUT, reply.usage.get(INPUT) or as_count(metrics.get("inputTokenCount")))
        reply.count(OUTPUT, as_count(metrics.get("outputTokenCount")))


def _read(body: Json, reply: ModelReply) -> None:
    if "choices" in body:
        _read_choices(body, reply)
    elif BEDROCK_CONVERSE.recognizes(body):
        BEDROCK_CONVERSE.read(body, reply)
    elif "content" in body:
        ANTHROPIC.read(body, reply)
    else:
        _read_completions(body, reply)
    _read_additions(body, reply)


def _read_chunk(event: Json, reply: ModelReply) -> None:
    """Takes the model's own event, or Bedrock's around it, whose bytes are in base64 until boto3 has read them."""
    if isinstance(chunk := event.get("chunk"), dict):
        sent = chunk.get("bytes")
        event = as_object(parsed(b64decode(sent) if isinstance(sent, str) else sent))
    if "choices" in event:
        _read_choices(event, reply)
    elif event.get("type") not in (None, "completion"):
        ANTHROPIC.read_chunk(event, reply)
    else:
        # Nova's events and Bedrock's own errors are those of ConverseStream.
        BEDROCK_CONVERSE.read_chunk(event, reply)
        _read_completions(event, reply)
    _read_additions(event, reply)


def _request(body: Json, path: str) -> ModelRequest:
    config = as_object(first(body, "inferenceConfig", "textGenerationConfig")) or body
    parts = ("messages", "prompt", "inputText", "message", "chat_history", "system", "tools", "toolConfig")
    return ModelRequest(
        model=model_in(path),
        stream=path.endswith("-stream"),
        max_tokens=as_count(first(config, *_LIMITS, "max_tokens_to_sample")),
        temperature=as_number(config.get("temperature")),
        top_p=as_number(first(config, "top_p", "topP", "p")),
        tool_choice_forced=forces_tool(body.get("tool_choice"))
        or BEDROCK_CONVERSE.request(body, path).tool_choice_forced,
        prompt=[body.get(part) for part in parts],
    )


def _recognizes(body: Json) -> bool:
    """Only the replies that no other format reads as well."""
    completions = objects_in(first(body, *_LISTS, "choices") or body)
    return _GUARDRAIL in body or any(
        first(completion, *_FINISHES) is not None
        and ("choices" not in body or not completion.get("finish_reason"))
        and first(completion, *_TEXTS, "message") is not None
        for completion in completions
    )


BEDROCK_INVOKE = Format(
    operation="chat",
    provider="aws.bedrock",
    request=_request,
    recognizes=_recognizes,
    read=_read,
    read_chunk=_read_chunk,
)
