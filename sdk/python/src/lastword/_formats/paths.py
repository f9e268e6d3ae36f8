"""Google and Bedrock name the model in a request's path."""

import re
from functools import lru_cache
from urllib.parse import unquote

_MODEL = re.compile(r"/model/(.+)/(?:converse|invoke)[\w-]*$|/(?:models|tunedModels|endpoints)/([^/]+):\w+$")


@lru_cache(maxsize=256)
def model_in(path: str) -> str | None:
    found = _MODEL.search(unquote(path.partition("?")[0]))
    if not found:
        return None
    # An ARN also holds the account's number.
    return (found[1] or found[2]).rpartition("/")[2]
