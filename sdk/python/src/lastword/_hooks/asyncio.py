"""Notes when `asyncio.timeout` or `wait_for` expires. The hooks run only then."""

import sys
from types import ModuleType
from typing import Any

from .._deadlines import note_deadline
from .._warn import safely
from .patch import Function, patch


def _noting_timeout(original: Function) -> Function:
    def on_timeout(timeout: Any) -> Any:
        with safely:
            note_deadline(timeout._task)
        return original(timeout)

    return on_timeout


def _noting_wait_for(original: Function) -> Function:
    def cancel_and_wait(future: Any, *args: Any, **kwargs: Any) -> Any:
        with safely:
            # `wait_for` also comes here when it is cancelled itself.
            if not isinstance(sys.exc_info()[1], sys.modules["asyncio"].CancelledError):
                note_deadline(future)
        return original(future, *args, **kwargs)

    return cancel_and_wait


def hook(asyncio: ModuleType) -> None:
    patch(getattr(asyncio, "Timeout", None), "_on_timeout", _noting_timeout)
    if sys.version_info < (3, 12):
        patch(asyncio.tasks, "_cancel_and_wait", _noting_wait_for)
