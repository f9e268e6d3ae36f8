"""A driver for each framework. None sets up tracing, so any instrumentation can be tried on them.

Each has `SCENARIOS`, and `run`, `run_async` and `stream`, which take a scenario and a prompt.
"""
