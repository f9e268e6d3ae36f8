"""sdk/node/src/vectors.test.ts shows that the server's verdict on this evidence is the outcome that Node states."""

import json
import random
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import pytest
from vectors import VECTORS, Vector, api_of, evidence_for, lines_of

from lastword import NextStep, _next_step, next_step

RECORDED = dict(lines_of("python-evidence"))


def named(vector: Vector) -> str:
    return str(vector["name"])


@pytest.mark.parametrize("vector", VECTORS, ids=named)
def test_evidence(vector: Vector) -> None:
    evidence = evidence_for(vector)
    assert evidence == RECORDED.get(vector["name"]), "If the change is meant, run tests/vectors.py"
    assert "SECRET" not in json.dumps(evidence)


@pytest.mark.parametrize("vector", [vector for vector in VECTORS if "reply" in vector], ids=named)
def test_next_step(vector: Vector) -> None:
    step, outcome = next_step(vector["reply"]), vector["outcome"]
    assert step == NextStep(
        vector["action"], outcome.get("finish_raw"), outcome.get("error_kind"), outcome.get("retryable", False)
    )


def places(value: object) -> Iterator[tuple[Any, Any]]:
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield value, key
        yield from places(item)


def test_no_damage_to_a_reply_or_a_request_raises() -> None:
    wrong: list[object] = [None, True, -1, 1e999, 10**30, "", "x y", [], [None, [1]], {}, {"type": []}]
    chance = random.Random(6)
    for vector in VECTORS * 20:
        damaged = deepcopy(vector)
        bodies = [*damaged.get("events", ()), damaged.get("reply"), damaged.get("rejection", {}).get("body")]
        if spots := [spot for body in bodies for spot in places(body)]:
            parent, key = chance.choice(spots)
            parent[key] = chance.choice(wrong)
        assert "SECRET" not in json.dumps(evidence_for(damaged))
        api_of(vector).request(damaged.get("reply", {}), "/")
        # Beneath the guard that would hide a fault.
        _next_step._step_after(damaged.get("reply"))
