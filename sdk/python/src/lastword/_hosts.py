"""Who a request goes to, and which client sends it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ._evidence import Attributes
from ._formats import Format
from ._tables import OLLAMA_PORT, PROVIDER_BY_HOST

# Behind a gateway or a private address, the path can still tell.
_PROVIDER_BY_PATH = ((r"/openai/deployments/", "azure.ai.openai"), (r"/publishers/[^/]+/models/", "gcp.vertex_ai"))

_CLIENT_BY_AGENT = (
    (r"(?i)litellm", "litellm"),
    (r"^\w*OpenAI/", "openai"),
    (r"^\w*Anthropic\w*/", "anthropic"),
    (r"google-genai", "google-genai"),
    (r"^ollama-", "ollama"),
    (r"Botocore/|botocore/", "boto3"),
)


def _first_match(table: tuple[tuple[str, str], ...], text: str) -> str | None:
    return next((name for pattern, name in table if re.search(pattern, text)), None)


class Target(NamedTuple):
    scheme: str
    host: str
    port: int | None
    path: str
    user_agent: str
    # The HTTP library, which stands for a client that we don't know.
    library: str

    @property
    def client(self) -> str | None:
        return _first_match(_CLIENT_BY_AGENT, self.user_agent)

    @property
    def provider(self) -> str | None:
        if self.port == OLLAMA_PORT:
            return "ollama"
        return _first_match(PROVIDER_BY_HOST, self.host) or _first_match(_PROVIDER_BY_PATH, self.path)

    def speaks(self, api: Format) -> bool:
        """Many applications have an `/api/chat` of their own, which takes a model and messages as Ollama's does."""
        return api.provider != "ollama" or self.provider == "ollama" or self.client in ("ollama", "litellm")

    def attributes(self, api: Format) -> Attributes:
        return _attributes(self, api.provider)


@lru_cache(maxsize=256)
def _attributes(target: Target, usual_provider: str) -> Attributes:
    provider = target.provider
    # Azure serves Claude too, through Anthropic's API.
    if provider == "azure.ai.openai" and usual_provider != "openai":
        provider = None
    return {
        "gen_ai.provider.name": provider or usual_provider,
        "server.address": target.host,
        "server.port": target.port or (80 if target.scheme == "http" else 443),
        "lastword.client": target.client or target.library,
    }
