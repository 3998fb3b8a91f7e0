"""The conclusions from recorded runs on llvmpipe, which leave nothing to chance."""

import json

import pytest

import harness

pytest.register_assert_rewrite("conclusions.verdicts")
from conclusions import verdicts  # noqa: E402


@pytest.mark.parametrize("name", verdicts.CASES)
def test_recorded_conclusion(name):
    verdicts.check(name, harness.read_report(verdicts.RECORDED / f"{name}.jsonl.zst"),
                   json.loads((verdicts.RECORDED / f"{name}.json").read_text()))
