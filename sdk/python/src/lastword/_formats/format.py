"""What the readers of all APIs share."""

from collections.abc import Callable
from dataclasses import dataclass

from .._reply import ModelReply
from .._values import Json, as_object


@dataclass(slots=True)
class ModelRequest:
    """What a span says of a request."""

    model: str | None
    stream: bool
    max_tokens: int | None
    temperature: float | None
    top_p: float | None
    # The model had to call a tool.
    tool_choice_forced: bool
    # The parts that make two requests the same one. They are only ever hashed.
    prompt: list[object]


@dataclass(frozen=True, slots=True)
class Format:
    """How one API words its requests and replies. Nothing here may assume that a field is present."""

    # The value of `gen_ai.operation.name`.
    operation: str
    # Whose API it is, for a host that we don't know.
    provider: str
    # Takes the body and the path.
    request: Callable[[Json, str], ModelRequest]
    recognizes: Callable[[Json], bool]
    read: Callable[[Json, ModelReply], None]
    read_chunk: Callable[[Json, ModelReply], None]
    # The reply holds a tool call that was not written to its end, whatever its finish word says.
    has_unfinished_tool_call: Callable[[Json], bool] = lambda _: False
    # The value of `openai.api.type`.
    openai_api: str | None = None


def forces_tool(choice: object) -> bool:
    """A tool choice is a word or an object with a `type`, and `allowed_tools` has a mode of its own."""
    if not isinstance(choice, dict):
        return isinstance(choice, str) and choice not in ("auto", "none", "validated")
    mode = choice.get("mode") or as_object(choice.get("allowed_tools")).get("mode") or choice.get("type")
    return mode is None or forces_tool(mode)
