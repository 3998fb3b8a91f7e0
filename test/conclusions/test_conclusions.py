"""What a run with no options concludes about real GL programs is true.

The benchmark counts single runs instead: `scripts/bench conclusions` sets the variables below.
"""

import os

import pytest

pytest.register_assert_rewrite("conclusions.verdicts")
from conclusions import verdicts  # noqa: E402

DRIVER = os.environ.get("TEST_DRIVER", "llvmpipe")
RUNS = int(os.environ.get("TEST_RUNS", 0))
# Whatever takes the renderer's cores changes the truth, and other programs on the machine may.
ATTEMPTS = 1 if RUNS else 3


def check(name, tmp_path, env, driver):
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            return verdicts.check(name, tmp_path / "capture.jsonl", env, driver)
        except AssertionError:
            if not attempts_left:
                raise


@pytest.mark.alone
@pytest.mark.parametrize("run", range(RUNS or 1))
@pytest.mark.parametrize("name", verdicts.CASES)
def test_conclusion(name, run, tmp_path, request):
    check(name, tmp_path, {} if DRIVER == "present" else request.getfixturevalue("x11"), DRIVER)


if not RUNS:
    @pytest.mark.alone
    def test_a_case_needs_no_display(tmp_path):
        check("limiter", tmp_path, {}, "present")
