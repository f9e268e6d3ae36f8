"""What other code gets as the current span inside an agent or a tool."""

from collections.abc import Mapping

from opentelemetry.trace import Span, SpanContext
from opentelemetry.util.types import Attributes, AttributeValue

_SAID_BY_THE_SDK = ("gen_ai.", "llm.", "error.")


class GuardedSpan(Span):
    """Takes the application's own attributes and events. What the span is, and how it ends, is the SDK's to say.

    LiteLLM's callback writes each call on the current span: its prompt, its status, and `chat` as the operation.
    """

    def __init__(self, span: Span) -> None:
        self._span = span

    def get_span_context(self) -> SpanContext:
        return self._span.get_span_context()

    def is_recording(self) -> bool:
        return self._span.is_recording()

    def set_attribute(self, key: str, value: AttributeValue) -> None:
        if key == "gen_ai.conversation.id" or not key.startswith(_SAID_BY_THE_SDK):
            self._span.set_attribute(key, value)

    def set_attributes(self, attributes: Mapping[str, AttributeValue]) -> None:
        for key, value in attributes.items():
            self.set_attribute(key, value)

    def add_event(self, name: str, attributes: Attributes = None, timestamp: int | None = None) -> None:
        self._span.add_event(name, attributes, timestamp)

    def add_link(self, context: SpanContext, attributes: Attributes = None) -> None:
        self._span.add_link(context, attributes)

    def _ignore(self, *_: object, **__: object) -> None:
        pass

    end = record_exception = set_status = update_name = _ignore

    def __getattr__(self, name: str) -> object:
        """Libraries read a recording span's `name`, `parent` and `attributes`."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._span, name)
