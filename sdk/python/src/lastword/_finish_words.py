"""What a provider's finish word means, as in lib/outcome/finish-words.ts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ._tables import FINISH_MEANINGS, MEANING_BY_WORD


@lru_cache(maxsize=256)
def meaning_of(word: str) -> str:
    """A key of `FINISH_MEANINGS`."""
    if word.isdigit():
        return "pending"
    plain = word.rpartition(".")[2]
    # Merged stream chunks repeat a value: `stopstop`.
    once = plain[: (plain + plain).find(plain, 1)]
    return MEANING_BY_WORD.get(re.sub("-|(?<=[a-z])(?=[A-Z])", "_", once).lower(), "unlisted")


def flags_of(word: str) -> tuple[str, ...]:
    """The outcome fields that this word sets."""
    return FINISH_MEANINGS[meaning_of(word)][1]


def worst_word(words: Iterable[str]) -> str | None:
    return max(words, key=lambda word: FINISH_MEANINGS[meaning_of(word)][0], default=None)
