"""Makes the runs in the file RUNS, for `python -m lastword`, and tells REPORT when each began and what it raised.

SETUP is the code of any other instrumentation. A run is left out if its driver lacks its scenario.
"""

import asyncio
import importlib
import inspect
import json
import os
import time
import urllib.request
from collections.abc import Coroutine
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from frameworks.shop import TOOL_DECORATOR
from opentelemetry import trace

import lastword


def span_around(around: str) -> AbstractContextManager[Any]:
    if around == "request":
        return trace.get_tracer("web").start_as_current_span("POST /chat", kind=trace.SpanKind.SERVER)
    return lastword.agent("support") if around == "agent" else nullcontext()


async def finish(running: Coroutine[Any, Any, None], run: dict[str, str]) -> None:
    with span_around(run["around"]):
        task = asyncio.create_task(running)
        if run["scenario"] == "cancelled":
            arrival = f"{os.environ['PROVIDER_URL']}/received/{run['id']}"
            await asyncio.to_thread(urllib.request.urlopen, arrival, timeout=60)
            task.cancel()
        await task


def main() -> None:
    setup = os.environ.get("SETUP", "")
    exec(setup, {})
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    report = []
    for run in json.loads(Path(os.environ["RUNS"]).read_text()):
        driver = importlib.import_module(f"frameworks.{run['driver']}")
        if run["scenario"] not in driver.SCENARIOS:
            continue
        way, arguments = getattr(driver, run["way"]), (run["scenario"], run["prompt"], run["api"])
        TOOL_DECORATOR.set(lastword.tool if run["around"] == "agent" else lambda tool: tool)
        started_us, raised = time.time_ns() // 1000, None
        try:
            if inspect.iscoroutinefunction(way):
                loop.run_until_complete(finish(way(*arguments), run))
            else:
                with span_around(run["around"]):
                    way(*arguments)
        except (Exception, asyncio.CancelledError) as error:
            raised = f"{type(error).__name__}: {error}"
        # LiteLLM writes its spans from the background, after the call has returned.
        if setup and run["driver"] == "litellm":
            loop.run_until_complete(asyncio.sleep(0.1))
        report.append({"id": run["id"], "scenario": run["scenario"], "startedUs": started_us, "raised": raised})
    Path(os.environ["REPORT"]).write_text(json.dumps(report))


if __name__ == "__main__":
    main()
