import os
from functools import cache

from langchain.chat_models import init_chat_model

from . import FALLBACK, Given, Job, conversation, look_up

SETTINGS = {
    "openai": {"model_provider": "openai", "use_responses_api": False},
    "openai_responses": {"model_provider": "openai", "use_responses_api": True},
    "anthropic": {"model_provider": "anthropic"},
    "gemini": {"model_provider": "google_genai", "base_url": os.environ["PROVIDER_URL"]},
    "bedrock": {"model_provider": "bedrock_converse"},
}


@cache
def chat_model(api: str, model: str) -> object:
    return init_chat_model(model, **SETTINGS[api])


def given(job: Job) -> Given:
    api, model = job["api"], job["model"]
    return {
        **conversation(job),
        "settings": {**SETTINGS[api], "model": model},
        "model": chat_model(api, model),
        "fallback_model": chat_model(api, FALLBACK),
        "tools": [look_up],
    }
