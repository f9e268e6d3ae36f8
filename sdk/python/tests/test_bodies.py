import json
import random
import struct

import pytest

from lastword import _bodies
from lastword._bodies import BodyReader, BodyTooLargeError
from lastword._values import Json

EVENTS = [{"text": "naïve 💬"}, {"text": "a\u2028b"}, {"n": [1, 2]}]
AWS = "application/vnd.amazon.eventstream"


def events_in(body: bytes, content_type: str = "text/event-stream") -> list[Json]:
    """The same however the body is split."""
    seeded = random.Random(1)
    readings = []
    for longest in (len(body), 1, 2, 7, 40):
        reader, events, at = BodyReader(content_type, True), [], 0
        while at < len(body):
            size = longest if longest == len(body) else seeded.randint(1, longest)
            events += reader.feed(body[at : at + size])
            at += size
        readings.append(events + reader.finish()[0])
    assert all(reading == readings[0] for reading in readings)
    return readings[0]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_events_with_any_line_ending(newline: str) -> None:
    first, second, _ = (json.dumps(event, ensure_ascii=False) for event in EVENTS)
    lines = [f"\ufeffdata: {first}", "", ": ping", "", "id: 1", "event: x", f"data:{second}", ""]
    lines += ['data: {"n": [1,', "data: 2]}"]
    assert events_in(newline.join(lines).encode()) == EVENTS


def test_an_event_that_is_cut_short_is_no_event() -> None:
    assert events_in(b'data: {"a": 1}\n\ndata: {"finish_reason": "st') == [{"a": 1}]


def test_an_error_that_is_sent_bare_or_named_only_by_its_event() -> None:
    assert events_in(b'data: {}\n\n{\n  "error": {"code": 503}\n}\n') == [{}, {"error": {"code": 503}}]
    assert events_in(b'event: error\ndata: {"code": "busy"}\n\n')[0]["error"] == {"code": "busy"}
    assert events_in(b"event: error\ndata: Overloaded\n\n")[0]["error"] == {"message": "Overloaded\n"}


def test_a_mislabelled_body_is_told_by_its_start() -> None:
    assert events_in(b'\ndata: {"a": 1}\n\n', "application/json") == [{"a": 1}]
    reader = BodyReader("text/plain", True)
    assert reader.feed(b' {"a": 1}') == []
    assert (reader.is_stream, reader.finish()) == (False, ([], b' {"a": 1}'))


def aws_message(headers: dict[str, str], payload: bytes) -> bytes:
    # A flag and a timestamp first, which have no length before them.
    block = b"\x01a\x00" + b"\x01b\x08" + bytes(8)
    for name, value in headers.items():
        block += bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
    return struct.pack(">II4x", 16 + len(block) + len(payload), len(block)) + block + payload + bytes(4)


def test_bedrocks_framing() -> None:
    body = (
        aws_message({":event-type": "messageStart"}, b'{"role": "assistant"}')
        + aws_message({":message-type": "exception", ":exception-type": "throttlingException"}, b"{}")
        + aws_message({":message-type": "error", ":error-code": "Internal", ":error-message": "No"}, b"")
    )
    assert events_in(body + body[:20], AWS) == [
        {"messageStart": {"role": "assistant"}},
        {"throttlingException": {}},
        {"InternalException": {"message": "No"}},
    ]
    with pytest.raises(ValueError):
        BodyReader(AWS, True).feed(bytes(16))


def test_only_a_partial_event_counts_towards_the_limit(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_bodies, "_MAX_HELD_BYTES", 100)
    assert len(events_in(b'data: {"a": 1}\n\n' * 100)) == 100
    with pytest.raises(BodyTooLargeError):
        events_in(b"data: " + b"x" * 200)
