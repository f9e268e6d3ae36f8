import json

import pytest
from vectors import PATHS

from lastword._evidence import attributes_of, request_attributes
from lastword._formats import format_for
from lastword._reply import ModelReply
from lastword._values import Json

VERTEX = "/v1/projects/p/locations/us-east5/publishers"
PROFILE = "arn%3Aaws%3Abedrock%3Aus-east-1%3A123456789012%3Ainference-profile%2Fus.amazon.nova-pro-v1%3A0"
FORCED: Json = {"toolConfig": {"toolChoice": {"any": {}}}}


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("/api/v1/chat/completions", {"model": "m", "max_completion_tokens": 9, "stream": True}, ("m", 9, True, False)),
        ("/openai/deployments/d/chat/completions?api-version=1", {"tool_choice": "required"}, ("d", None, False, True)),
        ("/v1/completions", {"model": "m", "max_tokens": 9}, ("m", 9, False, False)),
        ("/openai/v1/responses", {"max_output_tokens": 9, "tool_choice": {"mode": "auto"}}, (None, 9, False, False)),
        ("/v1/messages?beta=true", {"model": "m", "tool_choice": {"type": "any"}}, ("m", None, False, True)),
        (f"{VERTEX}/anthropic/models/c@1:streamRawPredict", {"stream": True}, ("c@1", None, True, False)),
        (f"{VERTEX}/mistralai/models/m:rawPredict", {"model": "m"}, ("m", None, False, False)),
        (f"{VERTEX}/google/models/g:streamGenerateContent?alt=sse", {}, ("g", None, True, False)),
        ("/v1beta/models/g:generateContent", {"generationConfig": {"max_output_tokens": 9}}, ("g", 9, False, False)),
        ("/v1beta/interactions", {"agent": "a", "generation_config": {"max_output_tokens": 9}}, ("a", 9, False, False)),
        (f"/model/{PROFILE}/converse-stream", FORCED, ("us.amazon.nova-pro-v1:0", None, True, True)),
        ("/model/n/converse", {"inferenceConfig": {"maxTokens": 9}}, ("n", 9, False, False)),
        ("/model/c/invoke-with-response-stream", {"max_tokens": 9}, ("c", 9, True, False)),
        ("/model/t/invoke", {"textGenerationConfig": {"maxTokenCount": 9}}, ("t", 9, False, False)),
        ("/model/l/invoke", {"max_gen_len": 9}, ("l", 9, False, False)),
    ],
)
def test_request(path: str, body: Json, expected: tuple[object, ...]) -> None:
    api = format_for(path)
    assert api
    attributes = request_attributes(api, api.request(body, path))
    told = [attributes.get(f"gen_ai.request.{name}") for name in ("model", "max_tokens", "stream")]
    assert (*told, "lastword.tool_choice_forced" in attributes) == expected


@pytest.mark.parametrize(
    "path",
    [
        "/v1/embeddings",
        "/v1/messages/count_tokens",
        "/v1/messages/batches",
        "/v1/threads/t/messages",
        "/v1/responses/resp_1/cancel",
        "/v1/responses/input_tokens",
        "/v1beta/models/g:countTokens",
        f"{VERTEX}/anthropic/models/count-tokens:rawPredict",
        "/model/amazon.titan-embed-text-v2%3A0/invoke",
        "/model/stability.sd3-5-large-v1:0/invoke",
        "/v1/traces",
    ],
)
def test_a_path_that_asks_for_no_completion(path: str) -> None:
    assert format_for(path) is None


def read(api_name: str, *events: Json) -> Json:
    api, reply = format_for(PATHS[api_name]), ModelReply()
    assert api
    for event in events:
        api.read_chunk(event, reply)
    return attributes_of(reply, streamed=True)


CLAUDE_START = {"input_tokens": 9, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 1, "output_tokens": 1}


@pytest.mark.parametrize(
    ("api", "events", "counts"),
    [
        (
            "anthropic",
            [
                {"type": "message_start", "message": {"usage": CLAUDE_START}},
                {"type": "message_delta", "usage": {"output_tokens": 12}},
            ],
            {"input": 110, "output": 12, "cache_read.input": 100, "cache_creation.input": 1},
        ),
        (
            "bedrockConverse",
            [{"metadata": {"usage": {"inputTokens": 9, "outputTokens": 12, "cacheReadInputTokens": 100}}}],
            {"input": 109, "output": 12, "cache_read.input": 100},
        ),
        (
            "bedrockInvoke",
            [{"chunk": {"bytes": json.dumps({"amazon-bedrock-invocationMetrics": {"inputTokenCount": 9}}).encode()}}],
            {"input": 9},
        ),
        (
            "gemini",
            [{"usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2, "thoughtsTokenCount": 10}}],
            {"input": 9, "output": 12, "reasoning.output": 10},
        ),
        (
            "openAiChat",
            [{"usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4, "audio_tokens": 3}}}],
            {"input": 9, "cache_read.input": 4, "audio.input": 3},
        ),
        (
            "openAiChat",
            [{"usage": {"prompt_tokens": 9, "prompt_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 8}}}],
            {"input": 9, "cache_read.input": 4, "cache_creation.input": 5},
        ),
        ("openAiChat", [{"choices": [{"usage": {"prompt_tokens": 9}}]}], {"input": 9}),
    ],
)
def test_cache_is_inside_input_and_reasoning_inside_output(api: str, events: list[Json], counts: Json) -> None:
    usage = {key: value for key, value in read(api, *events).items() if key.startswith("gen_ai.usage.")}
    assert usage == {f"gen_ai.usage.{name}_tokens": count for name, count in counts.items()}


@pytest.mark.parametrize("api", ["bedrockConverse", "bedrockInvoke"])
def test_bedrock_streams_that_end_badly(api: str) -> None:
    text = {"contentBlockDelta": {"delta": {"text": "Hi"}}}
    assert read(api, text) == {"lastword.evidence": ["answer", "stream_opened"]}
    failed = read(api, text, {"throttlingException": {"message": "SECRET"}})
    assert failed["lastword.evidence"] == ["answer", "stream_opened", "finished", "error_in_reply"]
    assert failed["lastword.error.names"] == ["throttlingException"]


def test_a_model_that_we_cannot_read_is_not_blank_or_cut() -> None:
    api, reply = format_for(PATHS["bedrockInvoke"]), ModelReply()
    assert api
    api.read({"verdict": "Hi"}, reply)
    assert attributes_of(reply) == {}
    last = {"verdict": "Hi", "amazon-bedrock-invocationMetrics": {}}
    assert read("bedrockInvoke", last) == {"lastword.evidence": ["stream_opened", "finished"]}


def test_anthropics_compactions_are_counted_apart() -> None:
    compaction = {"type": "compaction", "input_tokens": 100, "cache_read_input_tokens": 5, "output_tokens": 7}
    start = {"type": "message_start", "message": {"usage": {"input_tokens": 9, "iterations": [compaction]}}}
    end = {"type": "message_delta", "usage": {"iterations": [compaction, compaction, {"input_tokens": 9}]}}
    assert {key: count for key, count in read("anthropic", start, end).items() if key.endswith("_tokens")} == {
        "gen_ai.usage.input_tokens": 9,
        "lastword.compaction.input_tokens": 210,
        "lastword.compaction.output_tokens": 14,
        "lastword.compaction.cache_read.input_tokens": 10,
    }


@pytest.mark.parametrize(
    ("api", "event"),
    [
        ("anthropic", {"type": "content_block_start", "content_block": {"type": "fallback", "to": {"model": "m"}}}),
        ("anthropic", {"type": "message_delta", "usage": {"iterations": [{"type": "fallback_message", "model": "m"}]}}),
        ("bedrockConverse", {"metadata": {"trace": {"promptRouter": {"invokedModelId": "arn:aws:1:profile/m"}}}}),
    ],
)
def test_the_model_that_took_a_call_over_is_named(api: str, event: Json) -> None:
    attributes = read(api, event)
    assert (attributes["gen_ai.response.model"], attributes["lastword.model_switched"]) == ("m", True)
