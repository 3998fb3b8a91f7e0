import pytest

import harness


@pytest.mark.parametrize("module", ["estimate", "heap", "histogram", "map", "recorder", "sampler",
                                    "settings", "text"])
def test_module(module):
    result = harness.run(harness.need_built("unit/units"), env={"CK_RUN_CASE": module})
    assert result.returncode == 0, result.stdout + result.stderr
