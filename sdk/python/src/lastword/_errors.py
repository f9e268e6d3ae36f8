"""Reads an error for its codes, status and known phrases, and lets go of its message, which can quote the prompt."""

import math
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from . import _tables
from ._error_meaning import ErrorEvidence, is_listed_name, meaning_of_name
from ._values import Json, as_object, as_text, first, is_short_code, objects_in, parsed

_MAX_CAUSES = 4
_MAX_BODY_LENGTH = 65_536


@dataclass(frozen=True, slots=True)
class Rejection:
    """A response with an error status. The body is bytes, text or parsed JSON, or None if it was not read."""

    status: int
    headers: object = None
    body: object = None


def _header(headers: object, name: str) -> str:
    if isinstance(headers, dict):
        return next((as_text(value) for key, value in headers.items() if str(key).lower() == name), "")
    get = getattr(headers, "get", None)
    return as_text(get(name)) if callable(get) else ""


def _wait(milliseconds: float) -> int | None:
    return math.floor(milliseconds + 0.5) if 0 <= milliseconds <= _tables.MAX_RETRY_AFTER_MS else None


def retry_after_ms(headers: object) -> int | None:
    """The wait that a response asks for: `retry-after-ms`, else `retry-after` in seconds or as a date."""
    for name, unit in (("retry-after-ms", 1), ("retry-after", 1000)):
        if not (sent := _header(headers, name)):
            continue
        try:
            return _wait(float(sent) * unit)
        except ValueError:
            try:
                return _wait(max(0, parsedate_to_datetime(sent).timestamp() - time.time()) * 1000)
            except (ValueError, OverflowError):
                continue
    return None


def _status_in(message: str) -> int | None:
    for pattern in _tables.STATUS_PATTERNS:
        if found := re.search(pattern, message):
            return int(found[1])
    found = re.search(_tables.WHOLE_PHRASE, message)
    return _tables.REASON_PHRASES.get(found[1]) if found else None


def _names_in(message: str) -> list[str]:
    found = re.findall(_tables.LEADING_CLASS, message) + re.findall(_tables.CODE_IN_BODY, message)
    return [name for name in found if is_listed_name(name)]


def _wait_in(message: str) -> int | None:
    found = re.search(_tables.RETRY_WAIT, message)
    return _wait(float(found[1]) * (1 if found[2].lower() == "ms" else 1000)) if found else None


def _evidence(names: Iterable[object], status: object, message: str, headers: object = None) -> ErrorEvidence:
    """As `errorEvidence` in lib/outcome."""
    message = re.sub(_tables.QUOTED_CONTENT, "", message[: _tables.MAX_MESSAGE_LENGTH])
    http_status = int(status) if isinstance(status, int) and 400 <= status <= 599 else None
    class_name = None
    codes: list[str] = []
    for sent in (*names, *_names_in(message)):
        name = str(sent) if isinstance(sent, int) else sent
        if not is_short_code(name) or name in ("Error", class_name) or name in codes:
            continue
        if re.fullmatch(r"[45]\d\d", name):
            http_status = http_status or int(name)
        elif class_name is None and re.search(_tables.CLASS_NAME, name):
            class_name = name
        else:
            codes.append(name)
    lower = message.lower()
    wait = retry_after_ms(headers)
    return ErrorEvidence(
        class_name=class_name,
        codes=codes[: _tables.MAX_CODES],
        status=http_status or _status_in(message),
        phrases=[name for name, (pattern, _, _) in _tables.PHRASE_FAMILIES.items() if re.search(pattern, lower)],
        retry_after_ms=_wait_in(message) if wait is None else wait,
    )


def _account_in(body: object) -> Json:
    """The provider's own account, which each API keeps at another depth. Gemini can send it in a list."""
    outer = next(iter(objects_in(body)), {})
    return as_object(outer.get("error")) or outer


def _codes_of(account: Json) -> list[object]:
    codes = (
        as_object(account.get("details")).get("error_code"),
        as_object(account.get("metadata")).get("error_type"),
        account.get("code"),
        as_object(account.get("innererror")).get("code"),
        account.get("type"),
        account.get("status"),
    )
    return [code for code in codes if (code >= 400 if isinstance(code, int) else code != "error")]


def _message_of(account: Json) -> str:
    return as_text(first(account, "message", "Message", "error"))


def _of_rejection(rejection: Rejection) -> ErrorEvidence:
    body = rejection.body
    if isinstance(body, (bytes, bytearray)):
        body = body[:_MAX_BODY_LENGTH].decode(errors="replace")
    account = _account_in(parsed(body))
    # AWS names the error in a header, with an address after it.
    aws_name = _header(rejection.headers, "x-amzn-errortype").partition(":")[0]
    # Some phrases count only at the start, and the rest of the body can name a quota or a wait.
    message = _message_of(account)
    message += "\n" + str(body or "").replace(message, "", 1)
    return _evidence([aws_name, *_codes_of(account)], rejection.status, message, rejection.headers)


def _inherited_names(error: BaseException) -> list[str]:
    """Where an error's own class says nothing, the nearest base class or cause that does."""
    cause: BaseException | None = error
    for _ in range(_MAX_CAUSES):
        if cause is None:
            break
        for kind in type(cause).__mro__:
            if meaning_of_name(kind.__name__):
                return [kind.__name__]
        cause = cause.__cause__
    return []


def aws_error_of(error: object) -> Json:
    """botocore's account of an error that the service sent."""
    return as_object(as_object(getattr(error, "response", None)).get("Error"))


def _of_exception(error: BaseException) -> ErrorEvidence:
    response = getattr(error, "response", None)
    if aws := aws_error_of(error):
        metadata = as_object(as_object(response).get("ResponseMetadata"))
        status, headers = metadata.get("HTTPStatusCode"), metadata.get("HTTPHeaders")
        return _evidence([aws.get("Code")], status, _message_of(aws), headers)
    # OpenAI's and Anthropic's errors have a `body` and a `status_code`, and Google's `details` and a `code`.
    body = getattr(error, "body", None) or getattr(error, "details", None)
    account = _account_in(parsed(body))
    own = {name: getattr(error, name, None) for name in ("code", "type", "status")}
    status = getattr(error, "status_code", None) or getattr(response, "status_code", None)
    names = [type(error).__name__, *_codes_of(account), *_codes_of(own)]
    # LiteLLM keeps the provider's headers apart from the response that it makes up.
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", None)
    # OpenAI's client leaves all of the body but its `message` out of the exception's text.
    message = f"{error}\n{body or ''}"
    return _evidence([*names, *_inherited_names(error)], status, message, headers)


def evidence_of(error: object) -> ErrorEvidence:
    """Takes a rejection, what a client raised, or an error that a provider sent in a reply."""
    if isinstance(error, Rejection):
        return _of_rejection(error)
    if isinstance(error, BaseException):
        return _of_exception(error)
    if isinstance(error, dict):
        account = _account_in(error)
        return _evidence([*_codes_of(account), *_codes_of(error)], None, _message_of(account))
    return _evidence((), None, as_text(error))
