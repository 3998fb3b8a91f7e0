import functools

import pytest

pytest.register_assert_rewrite("fake.scripted")
from fake import scripted  # noqa: E402


@pytest.fixture
def play(tmp_path):
    """Runs a scenario under fips, and fails on any invalid call or wait for a query. Keywords other
    than `method` and `options` go to the workload."""
    return functools.partial(scripted.run_profiled, tmp_path / "capture.jsonl")
