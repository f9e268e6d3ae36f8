"""Takes a response's bytes, split anywhere, and gives the JSON in them. Of a stream it keeps only a partial event."""

import json
import struct
from collections.abc import Callable

from ._values import Json, objects_in, parsed

Decode = Callable[[bytes], bytes]
"""Decompresses the next bytes of a body. It is given none at the body's end."""

_MAX_HELD_BYTES = 64 * 2**20
_BOM = b"\xef\xbb\xbf"

_decode_json = json.JSONDecoder().raw_decode


class BodyTooLargeError(Exception):
    """Past this size we would rather lose sight of the ending than cost the application its memory."""


class _Held:
    """Bytes that wait for the rest. A list, since a large event in small reads would be copied again and again."""

    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self.size = 0

    def add(self, data: bytes) -> None:
        self.size += len(data)
        if self.size > _MAX_HELD_BYTES:
            raise BodyTooLargeError
        self.pieces.append(data)

    def take(self) -> bytes:
        data = b"".join(self.pieces)
        self.pieces, self.size = [], 0
        return data


class _ServerSentEvents:
    def __init__(self) -> None:
        self.is_done = False
        self._line = _Held()
        # Lines that are not yet a JSON value: of an event with several, or of an error that Gemini sends bare.
        self._unparsed = _Held()
        self._name = b""
        self._after_return = False

    def feed(self, data: bytes) -> list[Json]:
        if self._after_return:
            data = data.removeprefix(b"\n")
        self._after_return = data.endswith(b"\r")
        lines = data.splitlines()
        partial = None if not lines or data[-1] in b"\r\n" else lines.pop()
        if lines and self._line.size:
            lines[0] = self._line.take() + lines[0]
        if partial is not None:
            self._line.add(partial)
        return self._read(lines)

    def finish(self) -> list[Json]:
        return self._read([self._line.take(), b""])

    def _read(self, lines: list[bytes]) -> list[Json]:
        events: list[Json] = []
        for line in lines:
            if not line:
                if self._unparsed.size:
                    self._read_unparsed(events)
                self._name = b""
            elif line.startswith(b"data:"):
                self._read_data(line[5:].strip(), events)
                if self.is_done:
                    break
            elif line.startswith(b"event:"):
                self._name = line[6:].strip()
            elif line.startswith(_BOM):
                events += self._read([line[len(_BOM) :]])
            elif not line.startswith((b":", b"id:", b"retry:")):
                self._unparsed.add(line + b"\n")
        return events

    def _read_data(self, data: bytes, events: list[Json]) -> None:
        if data.startswith(b"[DONE]"):
            self.is_done = True
            return
        if data.startswith(b"{") and not self._unparsed.size:
            # Nearly every event is one line, and this takes half the time of `json.loads`.
            try:
                event = _decode_json(data.decode(errors="replace"))[0]
            except ValueError:
                pass
            else:
                events.append(self._as_error(event) if self._name == b"error" else event)
                return
        self._unparsed.add(data + b"\n")

    def _read_unparsed(self, events: list[Json]) -> None:
        text = self._unparsed.take().decode(errors="replace")
        found = objects_in(parsed(text))
        events += [self._as_error(found[0] if found else {"message": text})] if self._name == b"error" else found

    @staticmethod
    def _as_error(event: Json) -> Json:
        """Some gateways say only in the event's name that it is an error. Each API has its own key for that."""
        return {"type": "error", "event_type": "error", "error": event.get("error") or event or {"code": "error"}}


class _JsonLines(_ServerSentEvents):
    """As Ollama streams. Some gateways label their server-sent events so too."""

    def _read(self, lines: list[bytes]) -> list[Json]:
        return super()._read([b"data:" + line if line.startswith(b"{") else line for line in lines])


_PRELUDE = struct.Struct(">II4x")
_CHECKSUM_SIZE = 4
# By a header's type. The others start with their length.
_VALUE_SIZES = {0: 0, 1: 0, 2: 1, 3: 2, 4: 4, 5: 8, 8: 8, 9: 16}


def _aws_headers(data: bytes) -> dict[bytes, bytes]:
    headers = {}
    at = 0
    while at < len(data):
        name_end = at + 1 + data[at]
        start = name_end + 1
        size = _VALUE_SIZES.get(data[name_end])
        if size is None:
            size = int.from_bytes(data[start : start + 2], "big")
            start += 2
        headers[data[at + 1 : name_end]] = data[start : start + size]
        at = start + size
    return headers


def _aws_event(headers: dict[bytes, bytes], payload: bytes) -> Json:
    """`{its type: its payload}`, as boto3 gives it."""
    if headers.get(b":message-type") == b"error":
        code = headers.get(b":error-code", b"").decode().removesuffix("Exception")
        return {f"{code}Exception": {"message": headers.get(b":error-message", b"").decode(errors="replace")}}
    return {(headers.get(b":exception-type") or headers.get(b":event-type", b"")).decode(): parsed(payload)}


class _AwsEvents:
    """Bedrock's binary framing, which other clients than boto3 receive too."""

    is_done = False

    def __init__(self) -> None:
        self._held = _Held()
        self._needed = _PRELUDE.size

    def feed(self, data: bytes) -> list[Json]:
        self._held.add(data)
        if self._held.size < self._needed:
            return []
        data, at, events = self._held.take(), 0, []
        self._needed = _PRELUDE.size
        while len(data) - at >= _PRELUDE.size:
            size, headers_size = _PRELUDE.unpack_from(data, at)
            if not _PRELUDE.size + headers_size + _CHECKSUM_SIZE <= size <= _MAX_HELD_BYTES:
                raise ValueError("Not an event stream")
            if len(data) - at < size:
                self._needed = size
                break
            payload_at = at + _PRELUDE.size + headers_size
            headers = _aws_headers(data[at + _PRELUDE.size : payload_at])
            at += size
            events.append(_aws_event(headers, data[payload_at : at - _CHECKSUM_SIZE]))
        self._held.add(data[at:])
        return events

    def finish(self) -> list[Json]:
        return []


class BodyReader:
    """Servers mislabel their streams, and some answer a request for a stream whole, so the first byte has a say."""

    def __init__(self, content_type: str, may_stream: bool, decode: Decode | None = None) -> None:
        self._decode = decode
        self._whole = _Held()
        self._events: _ServerSentEvents | _AwsEvents | None = None
        stated = _AwsEvents if "eventstream" in content_type else _JsonLines if "ndjson" in content_type else None
        self._is_certain = not may_stream or stated is not None
        if may_stream:
            self._events = (stated or _ServerSentEvents)()
        self.is_stream = may_stream
        # The stream has said `[DONE]`.
        self.is_done = False

    def feed(self, data: bytes) -> list[Json]:
        """The events that these bytes complete."""
        return self._feed_decoded(self._decode(data) if self._decode else data)

    def _feed_decoded(self, data: bytes) -> list[Json]:
        if not data:
            return []
        if not self._is_certain and (start := data.lstrip()[:1]):
            self._is_certain = True
            if start in b"{[<":
                self._events, self.is_stream = None, False
        if self._events is None:
            self._whole.add(data)
            return []
        events = self._events.feed(data)
        self.is_done = self._events.is_done
        return events

    def finish(self) -> tuple[list[Json], bytes]:
        """A stream's last events, or the whole of any other body."""
        events = self._feed_decoded(self._decode(b"")) if self._decode else []
        return events + self._events.finish() if self._events else [], self._whole.take()
