import json

import pytest

from harness import FIPS, run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "i915_perf.record"


@pytest.fixture
def oa(path):
    """Runs fips oa on those bytes."""
    def call(data, *options, status=0):
        path.write_bytes(data)
        result = run(FIPS, "oa", path, *options)
        assert result.returncode == status, result.stderr
        return result
    return call


@pytest.fixture
def decode(oa):
    return lambda data, *options, status=0: json.loads(
        oa(data, "--format", "json", *options, status=status).stdout)
