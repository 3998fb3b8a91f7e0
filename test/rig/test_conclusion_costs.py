"""The conclusion cases state their costs to the rig in the proportions that verdicts.py expects."""

import pytest

import gpu_rig
import harness
from conclusions import verdicts

# The sines in a frame's fills and dispatches, each of which covers the whole window.
SINES = {"relink-egl": 3 * 30 + 31, "compute_after_draw": 30 + 31}
USUAL_SINES = 60


@pytest.mark.parametrize("name", SINES)
@pytest.mark.parametrize("driver", gpu_rig.DRIVERS)
def test_a_frame_costs_its_sines(driver, name, x11, tmp_path):
    env = {**verdicts.environment(x11, driver), "RIG_LEDGER": tmp_path / "ledger"}
    harness.need_success(harness.run(*verdicts.command(name, driver), env=env))
    ledger, = gpu_rig.read_ledgers(tmp_path / "ledger")
    assert ledger["gpu_ns"] / 1e6 / ledger["frames"] == pytest.approx(
        verdicts.FILL_MS * SINES[name] / USUAL_SINES, rel=0.03)
