"""OTLP over HTTP, with OpenTelemetry's settings. Its own exporter drops a batch after a few tries."""

import codecs
import gzip
import math
import os
import ssl
import urllib.request
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from opentelemetry import context
from opentelemetry.util.re import parse_env_headers

from ._otlp import rejected_spans_in
from ._version import __version__

_DEFAULT_ENDPOINT = "http://localhost:4318"
_TIMEOUT_SECONDS = 5.0
_REPLY_BYTES = 2**16
# Some proxies answer 404 while the server behind them restarts.
_PASSING_STATUSES = {404, 408, 429}

# Sockets import this at first use. A child forked while our thread is halfway through could never open one.
codecs.lookup("idna")


class Delivery(NamedTuple):
    status: Literal["taken", "away", "refused"]
    """`away` is worth another try, and `refused` is not."""
    reason: str = ""
    rejected_spans: int = 0
    retry_after: float = 0


def _setting(name: str) -> str:
    return (os.getenv(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.getenv(f"OTEL_EXPORTER_OTLP_{name}") or "").strip()


def _positive(text: str | None) -> float:
    try:
        number = float(text or 0)
    except ValueError:
        return 0
    return number if 0 < number < math.inf else 0


def is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _traces_url(endpoint: str | None) -> str:
    # Under `lastword drill`, made-up endings must not reach the real server.
    endpoint = os.getenv("LASTWORD_DRILL_ENDPOINT") or endpoint
    if not endpoint and (exact := os.getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "").strip()):
        return exact
    base = endpoint or _setting("ENDPOINT") or _DEFAULT_ENDPOINT
    return f"{base.rstrip('/').removesuffix('/v1/traces')}/v1/traces"


def _tls() -> ssl.SSLContext:
    tls = ssl.create_default_context(cafile=_setting("CERTIFICATE") or None)
    if certificate := _setting("CLIENT_CERTIFICATE"):
        tls.load_cert_chain(certificate, _setting("CLIENT_KEY") or None)
    return tls


@lru_cache(maxsize=1)
def _opener(url: str) -> urllib.request.OpenerDirector:
    """Follows no redirect, which would turn the POST into a GET and take the key elsewhere."""
    parts = urlsplit(url)
    opener = urllib.request.OpenerDirector()
    secure = parts.scheme == "https"
    opener.add_handler(urllib.request.HTTPSHandler(context=_tls()) if secure else urllib.request.HTTPHandler())
    if parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        # Only the environment is asked: on macOS, reading the system's settings can crash a forked process.
        opener.add_handler(urllib.request.ProxyHandler(urllib.request.getproxies_environment()))
    return opener


class Transport:
    """The environment is read late, by when the application has loaded its `.env` file."""

    def __init__(self, endpoint: str | None, headers: Mapping[str, str]) -> None:
        self._endpoint = endpoint
        self._given_headers = headers

    @property
    def timeout(self) -> float:
        """The specification counts milliseconds and OpenTelemetry for Python seconds, so the size has to tell."""
        given = _positive(_setting("TIMEOUT"))
        return (given / 1000 if given >= 100 else given) or _TIMEOUT_SECONDS

    @property
    def _url(self) -> str:
        return _traces_url(self._endpoint)

    @property
    def _headers(self) -> dict[str, str]:
        return {
            "user-agent": f"lastword-sdk-python/{__version__}",
            **parse_env_headers(_setting("HEADERS"), liberal=True),
            **self._given_headers,
            "content-type": "application/json",
            **({"content-encoding": "gzip"} if _setting("COMPRESSION") == "gzip" else {}),
        }

    def send(self, body: bytes) -> Delivery:
        """Makes one try, and never raises."""
        if not is_http_url(self._url):
            return Delivery("refused", "OTEL_EXPORTER_OTLP_ENDPOINT is not an http or https URL")
        # Otherwise an application's HTTP instrumentation would trace each export.
        token = context.attach(context.set_value(context._SUPPRESS_INSTRUMENTATION_KEY, True, context.Context()))
        try:
            return self._post(gzip.compress(body) if "content-encoding" in self._headers else body)
        except Exception as error:
            cause = error.__context__ if isinstance(error, urllib.error.URLError) and error.__context__ else error
            return Delivery("away", "no answer in time" if isinstance(cause, TimeoutError) else type(cause).__name__)
        finally:
            context.detach(token)

    def _post(self, body: bytes) -> Delivery:
        with _opener(self._url).open(
            urllib.request.Request(self._url, body, self._headers), timeout=self.timeout
        ) as response:
            code: int = response.status
            if 200 <= code < 300:
                return Delivery("taken", rejected_spans=rejected_spans_in(response.read(_REPLY_BYTES)))
            reason = f"HTTP {code}, check the api_key" if code in (401, 403) else f"HTTP {code}"
            if code <= 501 and code not in _PASSING_STATUSES:
                return Delivery("refused", reason)
            return Delivery("away", reason, retry_after=_positive(response.headers.get("retry-after")))
