"""What a run with no options concludes about real GL programs is true."""

import pytest

pytest.register_assert_rewrite("conclusions.verdicts")
from conclusions import verdicts  # noqa: E402



@pytest.mark.parametrize("name", verdicts.CASES)
def test_conclusion(name, tmp_path, x11):
    verdicts.check(name, tmp_path / "capture.jsonl", x11)
