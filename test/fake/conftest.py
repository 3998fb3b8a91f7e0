import functools

import pytest

from fake import scripted


@pytest.fixture
def play(tmp_path):
    """Runs a scenario under fips, and fails on any invalid call or wait for a query. Keywords other
    than `method` and `options` go to the workload."""
    return functools.partial(scripted.run_profiled, tmp_path / "capture.jsonl")
