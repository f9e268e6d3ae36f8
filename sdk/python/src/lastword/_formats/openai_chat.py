"""Chat Completions and Completions, as OpenAI, Azure and compatible servers speak them."""

import re
from dataclasses import replace

from .._finish_words import meaning_of
from .._reply import ModelReply
from .._values import Json, as_count, as_number, as_object, as_text, first, is_short_code, objects_in, parsed
from .format import Format, ModelRequest, forces_tool
from .usage import INPUT, OUTPUT, TOTAL, count_openai_details

_NATIVE_WORDS = ("native_finish_reason", "stop_reason")
_AZURE_DEPLOYMENT = re.compile(r"/deployments/([^/]+)/")


def _finish_word(choice: Json) -> object:
    """Gateways erase failures and pauses, but pass on the provider's own word beside theirs."""
    word = choice.get("finish_reason")
    native = choice.get("native_finish_reason")
    if word and not native:
        # LiteLLM keeps Anthropic's on the message.
        for holder in (choice, as_object(first(choice, "message", "delta"))):
            native = native or first(as_object(holder.get("provider_specific_fields")), *_NATIVE_WORDS)
    if native and is_short_code(native) and meaning_of(native) not in ("stop", "pending", "unlisted"):
        return native
    return word


def _read_parts(parts: object, reply: ModelReply) -> None:
    for part in objects_in(parts):
        kind = part.get("type")
        if kind == "text":
            reply.text(part.get("text"))
        elif kind != "thinking":
            reply.holds("refusal" if kind == "refusal" else "answer")


def _read_message(message: Json, reply: ModelReply) -> None:
    if reasoning := message.get("reasoning_content") or message.get("reasoning"):
        reply.wrote(reasoning, "reasoning")
    content = message.get("content")
    if isinstance(content, list):
        _read_parts(content, reply)
    else:
        reply.text(content)
    if refusal := message.get("refusal"):
        reply.text(refusal, "refusal")
    if message.get("audio") or message.get("images"):
        reply.holds("answer")
    if isinstance(function := message.get("function_call"), dict):
        reply.tool_call(function.get("name"), None)
        reply.wrote(function.get("arguments"), "arguments")
    if calls := message.get("tool_calls"):
        for call in objects_in(calls):
            function = as_object(first(call, "function", "custom"))
            reply.tool_call(function.get("name"), call.get("id"))
            reply.wrote(first(function, "arguments", "input"), "arguments")


def read(body: Json, reply: ModelReply) -> None:
    """A chunk has the shape of a whole reply."""
    reply.identify(body.get("id"), body.get("model"))
    usage = body.get("usage")
    if error := body.get("error"):
        reply.fail(error)
    if isinstance(groq := body.get("x_groq"), dict):
        reply.fail(groq.get("error"))
        usage = usage or groq.get("usage")
    if isinstance(minimax := body.get("base_resp"), dict) and minimax.get("status_code"):
        reply.fail({"message": minimax.get("status_msg")})
    if isinstance(choices := body.get("choices"), list):
        reply.begin()
        for position, choice in enumerate(choices):
            if not isinstance(choice, dict):
                continue
            index = choice.get("index")
            reply.choice(position if index is None else index, _finish_word(choice))
            if error := choice.get("error"):
                reply.fail(error)
            # Moonshot's streams.
            usage = usage or choice.get("usage")
            if text := choice.get("text"):
                reply.text(text)
            if isinstance(message := choice.get("delta") or choice.get("message"), dict):
                _read_message(message, reply)
    if isinstance(usage, dict):
        reply.count(INPUT, as_count(usage.get("prompt_tokens")))
        reply.count(OUTPUT, as_count(usage.get("completion_tokens")))
        # Behind this API, Gemini and Grok count their thinking only in the total.
        reply.count(TOTAL, as_count(usage.get("total_tokens")))
        count_openai_details(reply, usage.get("prompt_tokens_details"), usage.get("completion_tokens_details"))


def _has_unfinished_tool_call(body: Json) -> bool:
    """Without a finish word, only its arguments tell whether the last tool call is whole."""
    for choice in objects_in(body.get("choices")):
        calls = objects_in(as_object(choice.get("message")).get("tool_calls"))
        if calls and not choice.get("finish_reason"):
            written = as_text(as_object(calls[-1].get("function")).get("arguments"))
            if written and not isinstance(parsed(written), (dict, list)):
                return True
    return False


def _request(body: Json, path: str) -> ModelRequest:
    model = as_text(body.get("model")) or None
    if model is None and (deployment := _AZURE_DEPLOYMENT.search(path)):
        model = deployment[1]
    return ModelRequest(
        model=model,
        stream=body.get("stream") is True,
        max_tokens=as_count(first(body, "max_completion_tokens", "max_tokens")),
        temperature=as_number(body.get("temperature")),
        top_p=as_number(body.get("top_p")),
        tool_choice_forced=forces_tool(first(body, "tool_choice", "function_call")),
        prompt=[first(body, "messages", "prompt"), body.get("tools")],
    )


OPENAI_CHAT = Format(
    operation="chat",
    provider="openai",
    openai_api="chat_completions",
    request=_request,
    recognizes=lambda body: "choices" in body or body.get("object") == "chat.completion",
    read=read,
    read_chunk=read,
    has_unfinished_tool_call=_has_unfinished_tool_call,
)

OPENAI_COMPLETIONS = replace(OPENAI_CHAT, operation="text_completion", openai_api=None)
