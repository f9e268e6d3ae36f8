"""Runs every scenario that a framework's driver has: once bare, and once async inside a request's span.

DRIVER names a module of `frameworks`, and SETUP is the code that instruments it. The file RUNS has each scenario's
turns for the stand-in at PROVIDER_URL. The file REPORT is told when each run began and what it raised.
"""

import asyncio
import importlib
import json
import os
import time
import urllib.request
from pathlib import Path
from types import ModuleType

from opentelemetry import trace

REQUEST = {"http.request.method": "POST", "http.route": "/chat", "user.id": "user-7"}


async def run_async(driver: ModuleType, scenario: str, run_id: str, prompt: str) -> None:
    run = driver.stream if scenario.startswith("streamed") else driver.run_async
    task = asyncio.create_task(run(scenario, prompt))
    if scenario == "cancelled":
        await asyncio.to_thread(urllib.request.urlopen, f"{os.environ['PROVIDER_URL']}/received/{run_id}", timeout=60)
        task.cancel()
    await task


async def serve(driver: ModuleType, scenario: str, run_id: str, prompt: str) -> None:
    tracer = trace.get_tracer("web")
    with tracer.start_as_current_span("POST /chat", kind=trace.SpanKind.SERVER, attributes=REQUEST):
        await run_async(driver, scenario, run_id, prompt)


async def settle() -> None:
    """Some libraries write their spans from a background task, after the call has returned."""
    await asyncio.sleep(0.1)


def main() -> None:
    exec(os.environ["SETUP"], {})
    driver = importlib.import_module(f"frameworks.{os.environ['DRIVER']}")
    scripts: dict[str, str] = json.loads(Path(os.environ["RUNS"]).read_text())
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    report = []
    for scenario in driver.SCENARIOS:
        for way in ("bare", "served"):
            run_id = f"{scenario}.{way}"
            prompt = f"Where is my order? script:{run_id}:{scripts[scenario]};"
            started_us, raised = time.time_ns() // 1000, None
            try:
                if way == "served":
                    loop.run_until_complete(serve(driver, scenario, run_id, prompt))
                elif scenario == "cancelled" or scenario.startswith("streamed"):
                    loop.run_until_complete(run_async(driver, scenario, run_id, prompt))
                else:
                    driver.run(scenario, prompt)
            except (Exception, asyncio.CancelledError) as error:
                raised = f"{type(error).__name__}: {error}"
            loop.run_until_complete(settle())
            report.append({"id": run_id, "scenario": scenario, "startedUs": started_us, "raised": raised})
    Path(os.environ["REPORT"]).write_text(json.dumps(report))


if __name__ == "__main__":
    main()
