"""Tells a deadline from a user's Stop. To the task that it ends, each is only a `CancelledError`."""

import sys
from time import time_ns
from weakref import WeakKeyDictionary

from ._error_meaning import meaning_of_name

_expired_at: WeakKeyDictionary[object, int] = WeakKeyDictionary()


def note_deadline(task: object) -> None:
    """A timer is about to cancel this task, and so the tasks that it waits for."""
    now, waited = time_ns(), [task]
    while waited:
        if (future := waited.pop()) is not None and _expired_at.get(future) != now:
            _expired_at[future] = now
            waited += [getattr(future, "_fut_waiter", None), *getattr(future, "_children", ())]


def deadline_passed_since(moment: int, error: BaseException) -> bool:
    """Whether a timer caused this cancellation of a wait that began at `moment`."""
    # gevent's, eventlet's and Dramatiq's are no `Exception`.
    if meaning_of_name(type(error).__name__) == "timeout":
        return True
    asyncio = sys.modules.get("asyncio")
    if asyncio is None or not isinstance(error, asyncio.CancelledError):
        return False
    # anyio gives its reason.
    if "deadline exceeded" in str(error):
        return True
    task = asyncio.current_task()
    return task is not None and _expired_at.get(task, 0) >= moment
