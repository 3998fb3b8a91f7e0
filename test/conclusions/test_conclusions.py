"""What a run with no options concludes about real GL programs is true."""

import pytest

import harness

pytest.register_assert_rewrite("conclusions.verdicts")
from conclusions import verdicts  # noqa: E402

ATTEMPTS = 3


@pytest.mark.parametrize("name", verdicts.CASES)
def test_conclusion(name, tmp_path, x11):
    """Other tests take the renderer's cores, which changes the true shares. The benchmark counts
    single runs on a quiet machine."""
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            return verdicts.check(name, tmp_path / "capture.jsonl", x11)
        except AssertionError:
            if not attempts_left:
                raise
