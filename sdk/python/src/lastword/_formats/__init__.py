"""The APIs whose requests and replies we can read."""

import re
from functools import lru_cache
from urllib.parse import unquote

from .._values import Json
from .anthropic import ANTHROPIC
from .bedrock_converse import BEDROCK_CONVERSE
from .bedrock_invoke import BEDROCK_INVOKE
from .format import Format, ModelRequest
from .gemini import GEMINI
from .gemini_interactions import GEMINI_INTERACTIONS
from .ollama import OLLAMA_CHAT, OLLAMA_GENERATE
from .openai_chat import OPENAI_CHAT, OPENAI_COMPLETIONS
from .openai_responses import OPENAI_RESPONSES

__all__ = ["Format", "ModelRequest", "format_for", "format_of"]

# InvokeModel also serves models that write no text.
_NO_COMPLETION = r"embed|rerank|image|canvas|reel|stability\.|luma\.|marengo"

_BY_PATH = (
    (r"/chat/completions$", OPENAI_CHAT),
    (r"/completions$", OPENAI_COMPLETIONS),
    (r"/responses$", OPENAI_RESPONSES),
    (r"/v1/messages$", ANTHROPIC),
    (r"/publishers/anthropic/models/(?!count-tokens)[^/]+:(?:raw|streamRaw)Predict$", ANTHROPIC),
    (r"/publishers/(?:mistralai|ai21)/models/(?![^/]*ocr)[^/]+:(?:raw|streamRaw)Predict$", OPENAI_CHAT),
    (r":(?:generate|streamGenerate)Content$", GEMINI),
    (r"/v1(?:alpha|beta)?\d*/(?:projects/[^/]+/locations/[^/]+/)?interactions$", GEMINI_INTERACTIONS),
    (r"/model/.+/converse(?:-stream)?$", BEDROCK_CONVERSE),
    (rf"/model/(?!.*(?:{_NO_COMPLETION})).+/invoke(?:-with-response-stream)?$", BEDROCK_INVOKE),
    (r"/api/chat$", OLLAMA_CHAT),
    (r"/api/generate$", OLLAMA_GENERATE),
)

# Bedrock's come first: Converse also has an `output`, and Llama a `stop_reason`.
_BY_SHAPE = (
    BEDROCK_INVOKE,
    BEDROCK_CONVERSE,
    OPENAI_CHAT,
    OLLAMA_CHAT,
    ANTHROPIC,
    GEMINI,
    GEMINI_INTERACTIONS,
    OPENAI_RESPONSES,
)


@lru_cache(maxsize=256)
def format_for(path: str) -> Format | None:
    """The format of a POST to this path, if that asks a model for a completion."""
    plain = unquote(path.partition("?")[0]).rstrip("/")
    return next((found for pattern, found in _BY_PATH if re.search(pattern, plain)), None)


def format_of(body: Json) -> Format | None:
    """The format of a whole reply, by its shape."""
    return next((found for found in _BY_SHAPE if found.recognizes(body)), None)
