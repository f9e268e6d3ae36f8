"""The endings that both SDKs must agree on. Run this file to write down Python's evidence for them again."""

import json
from pathlib import Path
from typing import Any

from lastword._errors import Rejection
from lastword._evidence import Attributes, attributes_of
from lastword._formats import Format, format_for
from lastword._reply import ModelReply

Vector = dict[str, Any]

FOLDER = Path(__file__).parents[2] / "vectors"
PATHS = {
    "openAiChat": "/v1/chat/completions",
    "openAiCompletions": "/v1/completions",
    "openAiResponses": "/v1/responses",
    "anthropic": "/v1/messages",
    "gemini": "/v1beta/models/gemini-2.5-flash:generateContent",
    "geminiInteractions": "/v1beta/interactions",
    "bedrockConverse": "/model/amazon.nova-pro-v1%3A0/converse",
    "bedrockInvoke": "/model/amazon.nova-pro-v1%3A0/invoke",
    "ollamaChat": "/api/chat",
    "ollamaGenerate": "/api/generate",
}


def lines_of(name: str) -> list[Any]:
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text("utf8").splitlines()]


VECTORS: list[Vector] = lines_of("endings")


def api_of(vector: Vector) -> Format:
    api = format_for(PATHS[vector["api"]])
    assert api
    return api


def wire_body(vector: Vector) -> bytes:
    body = vector["rejection"]["body"]
    return (body if isinstance(body, str) else json.dumps(body)).encode()


def evidence_for(vector: Vector) -> Attributes:
    api, reply, thrown = api_of(vector), ModelReply(), None
    if "events" in vector:
        for event in vector["events"]:
            api.read_chunk(event, reply)
    elif "reply" in vector:
        api.read(vector["reply"], reply)
    elif rejection := vector.get("rejection"):
        thrown = Rejection(rejection["status"], rejection.get("headers"), wire_body(vector))
    return attributes_of(
        reply,
        max_tokens=vector.get("max_tokens"),
        streamed="events" in vector,
        cancelled=vector.get("cancelled", False),
        thrown=thrown,
    )


if __name__ == "__main__":
    lines = (json.dumps([vector["name"], evidence_for(vector)], sort_keys=True) + "\n" for vector in VECTORS)
    (FOLDER / "python-evidence.jsonl").write_text("".join(lines), "utf8")
