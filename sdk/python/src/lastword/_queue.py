"""Holds spans until Lastword has answered for them."""

import threading
import time
from collections import deque
from contextlib import suppress

from ._losses import count_loss, report_losses_if_due
from ._otlp import EncodedSpan, request_body
from ._transport import Transport
from ._warn import safely, warn_once

_BATCH_DELAY_SECONDS = 1.0
_BATCH_SPANS = 512
_REQUEST_BYTES = 2**20
_QUEUE_BYTES = 32 * 2**20
_FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 5.0


class _Condition(threading.Condition):
    """eventlet's late patch replaces the lock that `with` takes, but not the one that `wait` releases."""

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_: object) -> None:
        self.release()


class SpanQueue:
    """A request whose answer was lost goes again, and Lastword stores each span once.

    One daemon thread sends, and lives only while spans wait, so an idle process forks with no thread of ours.
    """

    def __init__(self, transport: Transport, max_bytes: int = _QUEUE_BYTES) -> None:
        self.transport = transport
        self._max_bytes = max_bytes
        self.start_afresh()

    def start_afresh(self) -> None:
        """For a forked child: the spans are the parent's to send, and a thread that is gone may hold the lock."""
        # Re-entrant, since a finalizer or a signal handler can end a span while its thread is in here.
        self._changed = _Condition(threading.RLock())
        self._waiting: deque[EncodedSpan] = deque()
        self._bytes = 0
        self._added = 0
        self._settled = 0
        self._flushes = 0
        self._has_sender = False
        self._pause = 0.0

    @property
    def is_away(self) -> bool:
        return self._pause > 0

    def add(self, encoded: EncodedSpan) -> None:
        with self._changed:
            fits = self._bytes + len(encoded.span) <= self._max_bytes
            if fits:
                self._waiting.append(encoded)
                self._bytes += len(encoded.span)
                self._added += 1
                if len(self._waiting) == _BATCH_SPANS:
                    self._changed.notify_all()
        if fits:
            self._start_sender()
        else:
            count_loss(1, "the queue was full")

    def flush(self, timeout: float | None = None) -> bool:
        """Tries until the spans that have ended are settled or the time is up. What is left stays queued."""
        deadline = time.monotonic() + (self.transport.timeout if timeout is None else timeout)
        last = self._added
        if not self._start_sender():
            while self._settled < last and time.monotonic() < deadline:
                self._send_oldest()
                time.sleep(max(0, min(self._pause, _BATCH_DELAY_SECONDS, deadline - time.monotonic())))
            return self._settled >= last
        with self._changed:
            self._flushes += 1
            try:
                self._changed.notify_all()
                left = min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
                return self._changed.wait_for(lambda: self._settled >= last, left)
            finally:
                self._flushes -= 1

    def drop_all(self, reason: str) -> None:
        with self._changed:
            spans = len(self._waiting)
            self._settle(self._added)
        count_loss(spans, reason)

    def _start_sender(self) -> bool:
        """False if one is needed and cannot start, as while Python 3.12 shuts down."""
        with self._changed:
            if self._has_sender or not self._waiting:
                return True
            self._has_sender = True
        with suppress(RuntimeError):
            threading.Thread(target=self._keep_sending, name="lastword-export", daemon=True).start()
            return True
        self._has_sender = False
        return False

    def _keep_sending(self) -> None:
        while self._wait_for_turn():
            with safely:
                self._send_oldest()
                report_losses_if_due()

    def _wait_for_turn(self) -> bool:
        since = time.monotonic()
        with self._changed:
            while self._waiting:
                left = since + self._delay() - time.monotonic()
                if left <= 0:
                    return True
                self._changed.wait(left)
            self._has_sender = False
            return False

    def _delay(self) -> float:
        if self._flushes:
            return min(self._pause, _BATCH_DELAY_SECONDS)
        if len(self._waiting) >= _BATCH_SPANS and not self.is_away:
            return 0
        return max(self._pause, _BATCH_DELAY_SECONDS)

    def _oldest(self) -> tuple[list[EncodedSpan], int]:
        """A request's worth, and the count of settled spans once it is answered."""
        batch: list[EncodedSpan] = []
        size = 0
        with self._changed:
            # By index, since an iterator breaks if a finalizer adds a span meanwhile.
            while len(batch) < min(len(self._waiting), _BATCH_SPANS) and size < _REQUEST_BYTES:
                batch.append(self._waiting[len(batch)])
                size += len(batch[-1].span)
            return batch, self._settled + len(batch)

    def _send_oldest(self) -> None:
        batch, last = self._oldest()
        if not batch:
            return
        delivery = self.transport.send(request_body(batch))
        if delivery.status == "away":
            longer = max(self._pause * 2, _FIRST_PAUSE_SECONDS, delivery.retry_after)
            self._pause = min(longer, _LONGEST_PAUSE_SECONDS)
            warn_once(f"Spans could not be sent ({delivery.reason}). They are queued until Lastword answers.")
            return
        self._pause = 0
        if delivery.status == "taken":
            count_loss(delivery.rejected_spans, "Lastword rejected them (see its coverage page)")
        else:
            count_loss(last - self._settled, f"they were refused ({delivery.reason})")
        self._settle(last)

    def _settle(self, last: int) -> None:
        with self._changed:
            while self._settled < last:
                size = len(self._waiting.popleft().span)
                self._bytes -= size
                self._settled += 1
            self._changed.notify_all()
