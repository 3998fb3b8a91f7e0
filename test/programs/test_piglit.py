"""A seeded part of piglit, the outside test suite."""

import harness


def test_no_result_changes():
    harness.need_program("piglit")
    harness.need_program("Xvfb")
    result = harness.run(harness.SOURCE / "scripts" / "piglit", "--quick", "--fips", harness.FIPS,
                         env=harness.DRIVERS["llvmpipe"], timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
