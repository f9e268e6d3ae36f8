"""What a reply has shown so far."""

from typing import Literal

from ._finish_words import meaning_of
from ._repetition import Tail, ends_in_repetition
from ._values import is_short_code

Holding = Literal["answer", "tool_call", "refusal"]

_MAX_TOOLS = 32
_MAX_CHOICES = 128
_MAX_TAILS = 8


class ModelReply:
    """Of the text it keeps only the end of the last part, so it stays small however long the stream is."""

    def __init__(self) -> None:
        self.id: object = None
        self.model: object = None
        # Counts by their name under `gen_ai.usage.`.
        self.usage: dict[str, int] = {}
        # Billed beside those, under the same names.
        self.compaction: dict[str, int] = {}
        # The provider handed the call to another model than the one that was asked for.
        self.model_switched = False
        # None while nothing says what the answer holds.
        self.output: set[Holding] | None = None
        self.status_incomplete = False
        self.prompt_blocked = False
        # The stream's last event has come, whether or not we found a finish word.
        self.closed = False
        # An error that the provider sent inside a successful response.
        self.error: object = None
        # The name and id of each tool call.
        self.tools: list[tuple[str, str]] = []
        self._choices: dict[int, str | None] = {}
        self._tails: dict[int, Tail] = {}
        self._writing = 0

    def identify(self, response_id: object, model: object) -> None:
        self.id = self.id or response_id
        self.model = self.model or model

    def switch_to(self, model: object) -> None:
        if model:
            self.model, self.model_switched = model, True

    def fail(self, error: object) -> None:
        if self.error is None and error:
            self.error = error

    def begin(self) -> None:
        """The output is in sight, so if it holds nothing it is blank."""
        if self.output is None:
            self.output = set()

    def choice(self, index: object, finish_word: object) -> None:
        """The text that follows belongs to this choice."""
        self.begin()
        self._writing = key = index % _MAX_CHOICES if isinstance(index, int) else 0
        if finish_word and is_short_code(finish_word):
            self._choices[key] = finish_word
        elif key not in self._choices:
            self._choices[key] = None

    def holds(self, part: Holding) -> None:
        if self.output is None:
            self.output = {part}
        else:
            self.output.add(part)

    def text(self, text: object, part: Holding = "answer") -> None:
        if text and isinstance(text, str):
            if not text.isspace():
                self.holds(part)
            self.wrote(text, part)

    def wrote(self, text: object, part: str) -> None:
        """Any text that a cut can fall in: an answer, a tool's arguments, or reasoning."""
        if not text or not isinstance(text, str) or self._writing >= _MAX_TAILS:
            return
        tail = self._tails.get(self._writing)
        if tail is None or tail.part != part:
            tail = self._tails[self._writing] = Tail(part)
        tail.add(text)

    def next_part(self) -> None:
        """The text that follows does not continue the text so far."""
        if tail := self._tails.get(self._writing):
            tail.part = None

    def tool_call(self, name: object, call_id: object) -> None:
        self.holds("tool_call")
        if not name:
            return
        self.next_part()
        # The model writes a tool's name, so only a short code is safe to keep.
        tool = (name if is_short_code(name) else "", call_id if is_short_code(call_id) else "")
        if not tool[1] or tool not in self.tools:
            self.tools.append(tool)
            del self.tools[:-_MAX_TOOLS]

    def count(self, name: str, tokens: int | None) -> None:
        """A stream's later counts are totals, and may leave out those that did not change."""
        if tokens is not None:
            self.usage[name] = tokens

    @property
    def finish_words(self) -> list[str]:
        return [word for word in self._choices.values() if word is not None]

    @property
    def finished(self) -> bool:
        """The provider has said how every choice ended."""
        if self.closed or self.prompt_blocked or self.error is not None:
            return True
        words = self._choices.values()
        return bool(words) and all(word is not None and meaning_of(word) != "pending" for word in words)

    def repeats(self) -> bool:
        return any(ends_in_repetition(tail.text()) for tail in self._tails.values())
