import logging

import pytest
from receiver import Receiver

from lastword import _losses, _queue, _warn, dropped_spans
from lastword._otlp import EncodedSpan
from lastword._queue import SpanQueue
from lastword._transport import Transport


@pytest.fixture(autouse=True)
def afresh(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_losses, "_losses", _losses._Losses())
    monkeypatch.setattr(_warn, "_warned", set())
    monkeypatch.setattr(_queue, "_FIRST_PAUSE_SECONDS", 0.001)


def span(name: object) -> EncodedSpan:
    return EncodedSpan('{"attributes":[]}', f'{{"name":"{name}","attributes":[]}}')


def queue_of(receiver: Receiver, spans: int, max_bytes: int = 2**20) -> SpanQueue:
    queue = SpanQueue(Transport(receiver.url, {}), max_bytes)
    for name in range(spans):
        queue.add(span(name))
    return queue


def test_spans_wait_while_lastword_is_away_and_keep_their_order(
    receiver: Receiver, caplog: pytest.LogCaptureFixture
) -> None:
    receiver.answers = [(status, b"") for status in (503, 503, 404, 408, 429, 502)]
    assert queue_of(receiver, 1200).flush(30)
    assert [span.name for span in receiver.spans] == [str(name) for name in range(1200)]
    assert dropped_spans() == 0
    assert sum("HTTP 503" in message for message in caplog.messages) == 1


@pytest.mark.parametrize(
    ("answer", "dropped", "told"),
    [
        ((401, b""), 3, "HTTP 401, check the api_key"),
        ((500, b""), 3, "HTTP 500"),
        ((301, b""), 3, "HTTP 301"),
        ((200, b'{"partialSuccess":{"rejectedSpans":"2"}}'), 2, "Lastword rejected them"),
        ((200, b"<html>"), 0, ""),
    ],
)
def test_what_is_turned_down_is_counted_and_not_sent_again(
    receiver: Receiver, caplog: pytest.LogCaptureFixture, answer: tuple[int, bytes], dropped: int, told: str
) -> None:
    receiver.answers = [answer]
    assert queue_of(receiver, 3).flush(30)
    assert (len(receiver.requests), dropped_spans()) == (1, dropped)
    assert told in caplog.text


def test_a_full_queue_drops_new_spans_with_one_warning_and_recovers(
    receiver: Receiver, caplog: pytest.LogCaptureFixture
) -> None:
    receiver.answering.clear()
    queue = queue_of(receiver, 9, max_bytes=4 * len(span(0).span))
    assert not queue.flush(0.01)
    assert (dropped_spans(), len(caplog.messages)) == (5, 1)
    receiver.answering.set()
    assert queue.flush(30)
    queue.add(span(9))
    assert queue.flush(30)
    assert receiver.names == ["0", "1", "2", "3", "9"]


def test_a_log_handler_may_end_a_span_and_flush(receiver: Receiver, request: pytest.FixtureRequest) -> None:
    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            queue.add(span("logged"))
            queue.flush(0.01)

    handler = Handler()
    logging.getLogger("lastword").addHandler(handler)
    request.addfinalizer(lambda: logging.getLogger("lastword").removeHandler(handler))
    receiver.answers = [(503, b"")]
    queue = queue_of(receiver, 1)
    assert queue.flush(30)
    assert receiver.names == ["0", "logged"]
