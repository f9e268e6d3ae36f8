"""Makes each call that the first file lists, and writes what the application got to the second."""

import asyncio
import gc
import json
import re
import signal
import sys
import threading
import urllib.request
from pathlib import Path
from typing import Any

from bare_clients import DRIVERS, URL, Ask

import lastword

Case = dict[str, Any]

SHORT_WAIT = 0.25
VARIES = re.compile(r"0x[0-9a-f]+|127\.0\.0\.1:\d+|port=\d+|\w{3}, \d+ \w{3} \d{4} [\d:]+ GMT")


def describe(value: object) -> str:
    """With its class, and for an error that of its cause."""
    cause = f" from {type(value.__cause__).__name__}" if isinstance(value, BaseException) else ""
    content = value.model_dump(warnings=False) if hasattr(value, "model_dump") else value
    return VARIES.sub("", f"{type(value).__qualname__}{cause}: {content}")


def tell_stand_in(action: str, case: Case) -> None:
    urllib.request.urlopen(f"{URL}/{action}/{case['id']}").close()


def ask_of(case: Case) -> Ask:
    return Ask(case["prompt"], case["retries"], SHORT_WAIT if case.get("application") == "time_out" else 60)


def is_time_to_act(chunk: object, got: list[str], case: Case) -> bool:
    """Once, when the answer's text has come."""
    got.append(describe(chunk))
    if "has shipped" not in got[-1] or any("has shipped" in earlier for earlier in got[:-1]):
        return False
    if case["scenario"] == "reset":
        tell_stand_in("reset", case)
    return True


def press_ctrl_c(case: Case) -> None:
    tell_stand_in("received", case)
    signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)


def call(case: Case, got: list[str]) -> None:
    application = case.get("application")
    if application == "abort" and not case["streams"]:
        threading.Thread(target=press_ctrl_c, args=[case]).start()
    reply = DRIVERS[case["driver"]](ask_of(case))
    if not case["streams"]:
        got.append(describe(reply))
        return
    got.append(type(reply).__qualname__)
    for chunk in reply:
        if is_time_to_act(chunk, got, case) and application in ("abort", "break"):
            if application == "abort":
                reply.close()
            break


async def call_async(case: Case, got: list[str]) -> None:
    reply = await DRIVERS[case["driver"]](ask_of(case))
    if not case["streams"]:
        got.append(describe(reply))
        return
    got.append(type(reply).__qualname__)
    async for chunk in reply:
        if is_time_to_act(chunk, got, case):
            if case.get("application") == "break":
                break
            if case.get("application") == "abort":
                asyncio.current_task().cancel()


async def supervise(case: Case, got: list[str]) -> None:
    task = asyncio.create_task(call_async(case, got))
    if case.get("application") == "deadline" or (case.get("application") == "abort" and not case["streams"]):
        await asyncio.to_thread(tell_stand_in, "received", case)
        if case["application"] == "abort":
            task.cancel()
    await asyncio.wait_for(task, 0.01 if case.get("application") == "deadline" else None)


def main(listed: str, written: str) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.freeze()
    loop = asyncio.new_event_loop()
    results: dict[str, list[str]] = {}
    for driver, cases in json.loads(Path(listed).read_text()).items():
        with lastword.agent(driver):
            for case in cases:
                got = results[case["id"]] = []
                with lastword.agent(case["scenario"]):
                    try:
                        if driver.startswith("async-"):
                            loop.run_until_complete(supervise(case, got))
                        else:
                            call(case, got)
                    except BaseException as error:
                        got.append(describe(error))
            gc.collect()
            gc.freeze()
    Path(written).write_text(json.dumps(results))


main(*sys.argv[1:])
