"""Counts the spans that were given up on, and says why."""

import os
import threading
import time
from collections import Counter

from ._warn import warn

_REPORT_EVERY_SECONDS = 60


class _Losses:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.dropped = 0
        self.unreported: Counter[str] = Counter()
        self.quiet_until = 0.0


_losses = _Losses()


def dropped_spans() -> int:
    """How many spans this process has given up on sending to Lastword."""
    return _losses.dropped


def count_loss(spans: int, reason: str) -> None:
    if spans <= 0:
        return
    with _losses.lock:
        _losses.dropped += spans
        _losses.unreported[reason] += spans
    report_losses_if_due()


def report_losses_if_due() -> None:
    """The first loss is told at once, and later ones together, once a minute."""
    if time.monotonic() >= _losses.quiet_until:
        report_losses()


def report_losses() -> None:
    with _losses.lock:
        unreported, _losses.unreported = _losses.unreported, Counter()
        if not unreported:
            return
        _losses.quiet_until = time.monotonic() + _REPORT_EVERY_SECONDS
    parts = "; ".join(f"{spans} as {reason}" for reason, spans in unreported.items())
    warn(f"Spans were dropped: {parts}. That makes {_losses.dropped} in this process.")


def _start_afresh() -> None:
    global _losses
    _losses = _Losses()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
