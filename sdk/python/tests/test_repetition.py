import random
import tracemalloc

import pytest

from lastword._repetition import _is_too_often, ends_in_repetition
from lastword._reply import ModelReply

PARAGRAPH = "\n".join(f"The crossing takes {minutes} minutes in calm weather." for minutes in range(20, 32))


@pytest.mark.parametrize(
    "text",
    [
        "The ferry leaves at noon. " * 30 + "The fer",
        "渡轮中午出发，请准时到达。" * 60 + "渡\ufffd",
        f"{PARAGRAPH}\n\n" * 5,
        ("ha " * 150 + "said the captain. ") * 5 + "ha " * 100,
        '{"ok": true' + "\n " * 1500,
        "| Quay | noon | on time |\n" * 150,
    ],
    ids=lambda text: text[:12],
)
def test_a_repetition(text: str) -> None:
    assert ends_in_repetition(text)


@pytest.mark.parametrize(
    "text",
    [
        PARAGRAPH,
        "The ferry leaves at noon. " * 30 + PARAGRAPH,
        "| not known | not known |\n" * 40,
        "[0.3, " + "0.0, " * 2000,
        "[" + "null," * 900,
        "iVBORw0KGgo" + "A" * 1200,
    ],
    ids=lambda text: text[:12],
)
def test_no_repetition(text: str) -> None:
    assert not ends_in_repetition(text)


def by_every_period(text: str) -> bool:
    """The server's rule, with no short cut."""
    shortest: dict[int, int] = {}
    for period in range(1, len(text) // 4 + 1):
        length = period
        while length < len(text) and text[-1 - length] == text[period - 1 - length]:
            length += 1
        shortest.setdefault(length, period)
    return any(_is_too_often(text, period, length) for length, period in shortest.items())


def test_the_short_cut_misses_no_period() -> None:
    chance = random.Random(6)
    verdicts = []
    for _ in range(100):
        inner = chance.choice(["ha ", "0", "| a ", "so on. "]) * chance.randint(1, 130)
        passage = inner + chance.choice(["", "said he. ", "1"])
        text = PARAGRAPH[: chance.randint(0, 99)] + passage * chance.randint(1, 7) + passage[: chance.randint(0, 500)]
        verdicts.append(ends_in_repetition(text))
        assert verdicts[-1] == by_every_period(text), text
    assert 10 < sum(verdicts) < 90


def test_a_long_stream_keeps_only_its_end() -> None:
    reply = ModelReply()
    tracemalloc.start()
    for number in range(20_000):
        reply.text(f"{number:0>200}")
    for _ in range(30):
        reply.text("The ferry leaves at noon. ")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200_000
    assert reply.repeats()
