"""Stands where Lastword would, and runs programs that send to it."""

import gzip
import json
import os
import subprocess
import sys
import textwrap
import threading
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple


class Received(NamedTuple):
    name: str
    attributes: dict[str, Any]
    resource: dict[str, Any]
    sent: dict[str, Any]

    def is_child_of(self, other: "Received") -> bool:
        return (self.sent["traceId"], self.sent["parentSpanId"]) == (other.sent["traceId"], other.sent["spanId"])


def _values(holder: dict[str, Any]) -> dict[str, Any]:
    return {pair["key"]: next(iter(pair["value"].values()), None) for pair in holder["attributes"]}


class _Handler(BaseHTTPRequestHandler):
    server: "Receiver"

    def do_POST(self) -> None:
        receiver = self.server
        body = self.rfile.read(int(self.headers["content-length"]))
        receiver.requests.append((self.path, self.headers))
        receiver.answering.wait()
        status, reply = receiver.answers.pop(0) if receiver.answers else receiver.usual_answer
        if status == 200:
            receiver.bodies.append(gzip.decompress(body) if self.headers["content-encoding"] == "gzip" else body)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, format: str, *args: object) -> None:
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers: list[tuple[int, bytes]] = []
        self.usual_answer = (200, b"{}")
        self.answering = threading.Event()
        self.answering.set()
        self.requests: list[tuple[str, Message]] = []
        self.bodies: list[bytes] = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.answering.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request: object, client_address: object) -> None:
        """A sender that gave up has closed its socket."""

    @property
    def spans(self) -> list[Received]:
        return [
            Received(span["name"], _values(span), _values(group["resource"]), span)
            for body in self.bodies
            for group in json.loads(body)["resourceSpans"]
            for scope in group["scopeSpans"]
            for span in scope["spans"]
        ]

    @property
    def names(self) -> list[str]:
        return sorted(span.name.removeprefix("invoke_agent ") for span in self.spans)

    def write(self, name: str, code: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(textwrap.dedent(code))

    def python(self, *arguments: str, **settings: str) -> subprocess.CompletedProcess[str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("OTEL_")}
        env = {**inherited, "OTEL_EXPORTER_OTLP_ENDPOINT": self.url, **settings}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, timeout=60)

    def run(self, code: str, *arguments: str, **settings: str) -> subprocess.CompletedProcess[str]:
        """Runs `code` under `python -m lastword`, with `step(name)` to make a span. It must succeed."""
        prelude = "import lastword\ndef step(name):\n    with lastword.agent(name): pass\n"
        self.write("app.py", prelude + textwrap.dedent(code))
        result = self.python("-m", "lastword", "app.py", *arguments, **settings)
        assert result.returncode == 0, result.stderr
        return result
