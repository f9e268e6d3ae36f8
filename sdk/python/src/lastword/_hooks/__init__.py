"""Watches the HTTP libraries that model clients send through. None of them is imported for it."""

from . import aiohttp, asyncio, httpx, retries, urllib3
from .imports import when_imported


def install() -> None:
    """Called once, by `setup`. The hooks are on classes, so they reach the clients that exist already."""
    when_imported(
        {
            "httpx": httpx.hook,
            "httpx2": httpx.hook,
            "aiohttp.client": aiohttp.hook,
            "botocore.endpoint": urllib3.hook_botocore,
            "requests.sessions": urllib3.hook_requests,
            "asyncio": asyncio.hook,
            **retries.HOOKS,
        }
    )
