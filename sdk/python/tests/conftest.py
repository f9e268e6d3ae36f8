from collections.abc import Iterator
from pathlib import Path

import pytest
from receiver import Receiver


@pytest.fixture
def receiver(tmp_path: Path) -> Iterator[Receiver]:
    with Receiver(tmp_path) as started:
        yield started
