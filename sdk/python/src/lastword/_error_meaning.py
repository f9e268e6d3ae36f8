"""What an error means, as in lib/outcome/classify-error.ts. `next_step` cannot ask the server."""

import re
from dataclasses import dataclass

from . import _tables
from ._tables import MEANING_BY_NAME, STATUS_BY_NAME


@dataclass(frozen=True, slots=True)
class ErrorEvidence:
    """What is kept of an error: enough to classify it, and none of its text."""

    class_name: str | None
    codes: list[str]
    status: int | None
    # Keys of `PHRASE_FAMILIES`.
    phrases: list[str]
    retry_after_ms: int | None

    @property
    def names(self) -> list[str]:
        """The most telling first."""
        return [*self.codes, self.class_name] if self.class_name else self.codes


def _plain(name: str) -> str:
    return name.rpartition(".")[2].lower()


def meaning_of_name(name: str) -> str | None:
    plain = _plain(name)
    if plain in MEANING_BY_NAME:
        return MEANING_BY_NAME[plain]
    if "timeout" in plain:
        return "timeout"
    return "quota" if re.search(_tables.SPEND_LIMIT, plain) else None


def is_listed_name(name: str) -> bool:
    """Only a name from the vocabulary may be taken out of a message."""
    plain = name.lower()
    return plain in MEANING_BY_NAME or plain in STATUS_BY_NAME or bool(re.search(_tables.LISTED_SPEND_LIMIT, plain))


def _meaning_of_wording(error: ErrorEvidence, status: int) -> str | None:
    phrases = error.phrases
    # Gemini words its per-minute limit as OpenAI words spent credit.
    if "RESOURCE_EXHAUSTED" in error.codes or "per_minute" in phrases:
        phrases = ["rate_limit" if phrase == "current_quota" else phrase for phrase in phrases]
    for phrase, (_, meaning, fitting) in _tables.PHRASE_FAMILIES.items():
        if phrase in phrases and any(low <= status <= high for low, high in fitting):
            return meaning
    return None


def meaning_of_error(error: ErrorEvidence) -> str:
    """An error kind, or one of `THROWN_ENDINGS`."""
    implied = (STATUS_BY_NAME.get(_plain(name)) for name in error.names)
    status = error.status or next(filter(None, implied), _tables.NO_STATUS)
    worded = _meaning_of_wording(error, status)
    if worded is not None and worded in ("truncated", "finish_missing"):
        return worded
    named = [meaning for name in error.names if (meaning := meaning_of_name(name))]
    if named:
        return "truncated" if "truncated" in named else named[0]
    if worded or status == _tables.NO_STATUS:
        return worded or "unknown"
    # Groq's flex tier.
    if status == 498:
        return "overloaded"
    return _tables.KIND_BY_STATUS.get(status, "server_error" if status >= 500 else "invalid_request")


def is_retryable(error: ErrorEvidence, meaning: str) -> bool:
    names = [_plain(name) for name in error.names]
    # One request bigger than the whole allowance will never pass.
    if (meaning == "rate_limit" and "oversized" in error.phrases) or "cert_has_expired" in names:
        return False
    return meaning in _tables.RETRYABLE or error.status == 409 or "servicequotaexceededexception" in names
