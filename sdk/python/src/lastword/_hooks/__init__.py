"""Watches the HTTP libraries that model clients send through."""


def install() -> None:
    """Called once, by `setup`."""
