import asyncio

import pytest

from lastword._warn import safely


def test_a_fault_is_told_once_and_without_its_message(caplog: pytest.LogCaptureFixture) -> None:
    for _ in range(2):
        with safely:
            raise ZeroDivisionError("a prompt")
    assert caplog.messages == ["Lastword: A span could not be recorded (ZeroDivisionError)."]


@pytest.mark.parametrize("kind", [KeyboardInterrupt, asyncio.CancelledError, GeneratorExit])
def test_cancellation_passes_through(kind: type[BaseException]) -> None:
    with pytest.raises(kind), safely:
        raise kind
