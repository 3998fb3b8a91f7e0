"""A seeded part of piglit, the outside test suite."""

import pytest

import harness


@pytest.mark.parametrize("part", ["--quick", "--only=context-flush-control"])
def test_no_result_changes(part):
    harness.need_program("piglit")
    harness.need_program("Xvfb")
    result = harness.run(harness.SOURCE / "scripts" / "piglit", part, "--fips", harness.FIPS,
                         env=harness.DRIVERS["llvmpipe"], timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
