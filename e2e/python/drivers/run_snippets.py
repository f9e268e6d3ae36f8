"""Runs each job of jobs.json with the names that it takes as given, and writes what happened to results.json."""

import ast
import asyncio
import importlib
import inspect
import json
import os
import socket
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest import mock

from snippets import Answer, Given, Job

SOON = 0.05
real_settimeout = socket.socket.settimeout
real_sleep = time.sleep


def application(job: Job, log: list[str]) -> Given:
    """The application's own functions, which only log that they were called."""

    def logging(name: str) -> Callable[..., None]:
        return lambda *args: log.append(f"{name} {json.dumps(args, default=str)}")

    def run_tool(name: str, arguments: object) -> str:
        logging("run_tool")(name, arguments)
        if name != "look_up":
            raise KeyError(name)
        return "in the van"

    return {
        "limit": job["limit"],
        "prompt": job["prompt"],
        "print": lambda *args: log.append(" ".join(map(str, args))),
        "run_tool": run_tool,
        "check_and_run": run_tool,
        "explain": lambda error: "No such tool. Use look_up.",
        "compact": logging("compact"),
        "show": logging("show"),
        "pause_queue": logging("paused"),
        "report_unfinished": logging("unfinished"),
        "user_left": lambda: False,
        "span": SimpleNamespace(set_attribute=logging("span"), set_attributes=logging("span")),
        "verdict": SimpleNamespace(blocked=True, rule="card_number"),
        "Answer": Answer,
    }


def run(job: Job, loop: asyncio.AbstractEventLoop) -> dict[str, Any]:
    log: list[str] = []
    names = application(job, log) | importlib.import_module(f"snippets.{job['setup']}").given(job)

    def settimeout(sock: socket.socket, seconds: float | None) -> None:
        real_settimeout(sock, SOON if seconds and seconds == job.get("timeout") else seconds)

    # CrewAI reads the source of a function that it is given.
    file = Path("snippet.py")
    file.write_text(job["code"])
    try:
        with mock.patch.object(socket.socket, "settimeout", settimeout):
            result = eval(compile(job["code"], file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
            if inspect.iscoroutine(result):
                loop.run_until_complete(result)
    except Exception as error:
        return {"log": log, "error": f"{type(error).__name__}: {error}"}
    left = {name: names[name] for name in ("text", "outcome") if name in names}
    return {"log": [*log, json.dumps(left, default=str)]}


def main() -> None:
    # Before any client is imported, since some keep the function that they wait between tries with.
    time.sleep = lambda seconds: real_sleep(min(seconds, 0.002))
    loop = asyncio.new_event_loop()
    results = [run(job, loop) for job in json.loads(Path("jobs.json").read_text())]
    Path("results.json").write_text(json.dumps(results))
    # Some frameworks leave threads running.
    os._exit(0)


main()
