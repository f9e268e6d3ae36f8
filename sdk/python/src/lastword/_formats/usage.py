"""The names of token counts under `gen_ai.usage.`, and the counts that have prices of their own."""

from .._reply import ModelReply
from .._values import as_count, as_text, first, objects_in

INPUT = "input_tokens"
OUTPUT = "output_tokens"
TOTAL = "total_tokens"
CACHE_READ = "cache_read.input_tokens"
CACHE_WRITE = "cache_creation.input_tokens"
CACHE_WRITE_HOUR = "cache_creation.ephemeral_1h_input_tokens"
REASONING = "reasoning.output_tokens"


def _tokens_of(modality: str, details: object) -> int | None:
    """OpenAI names a count for each modality, and Gemini lists them."""
    if isinstance(details, dict):
        return as_count(details.get(f"{modality}_tokens")) or None
    for item in objects_in(details):
        if as_text(item.get("modality")).lower() == modality:
            return as_count(first(item, "tokenCount", "tokens")) or None
    return None


def count_modalities(reply: ModelReply, *, read: object, cached: object, written: object) -> None:
    if read:
        reply.count("audio.input_tokens", _tokens_of("audio", read))
    if cached:
        reply.count("audio.cache_read.input_tokens", _tokens_of("audio", cached))
    if written:
        reply.count("audio.output_tokens", _tokens_of("audio", written))
        reply.count("image.output_tokens", _tokens_of("image", written))


def count_openai_details(reply: ModelReply, read: object, written: object) -> None:
    cached = None
    if isinstance(read, dict):
        cached = read.get("cached_tokens_details")
        reply.count(CACHE_READ, as_count(read.get("cached_tokens")))
        if to_cache := as_count(read.get("cache_write_tokens")):
            # It is part of the input. A token that is listed as read too is only read.
            unread = reply.usage.get(INPUT, to_cache) - reply.usage.get(CACHE_READ, 0)
            reply.count(CACHE_WRITE, as_count(min(to_cache, unread)))
        if isinstance(writes := read.get("cache_creation_token_details"), dict):
            reply.count(CACHE_WRITE_HOUR, as_count(writes.get("ephemeral_1h_input_tokens")) or None)
    if isinstance(written, dict):
        reply.count(REASONING, as_count(written.get("reasoning_tokens")))
    count_modalities(reply, read=read, cached=cached, written=written)


def count_uncached(reply: ModelReply, uncached: int | None) -> None:
    """For APIs whose input count leaves out the cache, which must be counted first."""
    if uncached is not None:
        reply.count(INPUT, uncached + reply.usage.get(CACHE_READ, 0) + reply.usage.get(CACHE_WRITE, 0))
