"""Finds a passage said over and over, by the rules of lib/outcome/repetition.ts."""

import re

from . import _tables
from ._tables import DATA_LENGTH, DATA_TIMES, PROSE_LENGTH, PROSE_TIMES, REPETITION_WINDOW

# The least that any repetition has in common with itself, one passage earlier.
_PROBE_LENGTH = PROSE_LENGTH - PROSE_LENGTH // PROSE_TIMES
_WORD = r"[^\W\d_]{2}"


class Tail:
    """The end of a text that arrives in pieces."""

    __slots__ = ("_length", "_pieces", "part")

    def __init__(self, part: object) -> None:
        self.part = part
        self._pieces: list[str] = []
        self._length = 0

    def add(self, piece: str) -> None:
        self._pieces.append(piece)
        self._length += len(piece)
        if self._length > 2 * REPETITION_WINDOW:
            self._pieces = [self.text()]
            self._length = REPETITION_WINDOW

    def text(self) -> str:
        return "".join(self._pieces)[-REPETITION_WINDOW:]


def _length_with_period(text: str, period: int) -> int:
    """How much of the text's end repeats at this distance."""
    end = len(text) - period
    matching, too_long = _PROBE_LENGTH, end + 1
    while too_long - matching > 1:
        length = (matching + too_long) // 2
        if text.endswith(text[end - length : end]):
            matching = length
        else:
            too_long = length
    return matching + period


def _is_too_often(text: str, period: int, length: int) -> bool:
    if length < max(PROSE_LENGTH, period * PROSE_TIMES):
        return False
    # Twice over, since the cut may fall anywhere in the passage.
    passage = text[-2 * period :]
    has_words = re.search(_WORD, re.sub(_tables.LITERALS, "", passage))
    # A list of numbers, such as a vector of zeros, may be of any length.
    if not has_words and "," in passage:
        return False
    is_prose = has_words and re.search(_tables.WORD_BREAK, passage) and not re.search(_tables.MARKUP, passage)
    return bool(is_prose) or length >= max(DATA_LENGTH, period * DATA_TIMES)


def ends_in_repetition(answer: str) -> bool:
    """A loop over characters would take milliseconds here, so `rfind` proposes the few periods that are possible."""
    if len(answer) < PROSE_LENGTH:
        return False
    # A cut can fall inside a character.
    text = answer[-REPETITION_WINDOW:].removesuffix("\ufffd")
    probe = text[-_PROBE_LENGTH:]
    last = len(text) - _PROBE_LENGTH
    earliest = max(0, last - len(text) // PROSE_TIMES)
    shortest = 1
    while (found := text.rfind(probe, earliest, len(text) - shortest)) >= 0:
        period = last - found
        length = _length_with_period(text, period)
        if _is_too_often(text, period, length):
            return True
        # Any other period that fits in this stretch is a multiple of this one (Fine and Wilf).
        shortest = max(period, length - period) + 1
    return False
