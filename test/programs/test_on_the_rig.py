"""Whole programs on iris and radeonsi, compared with the simulated GPU's ledger of the same run."""

import pytest

import gpu_rig
import harness
from programs.expect import assert_measured

FRAMES = 60
DRAW_MS = 2


@pytest.fixture(params=gpu_rig.DRIVERS)
def on_the_rig(request, profile, home, tmp_path):
    """Returns the run and its ledger. These programs draw few things, so each is made expensive."""
    harness.need_rig()
    rig = gpu_rig.usual(request.param, draw_us=DRAW_MS * 1000, instance_us=0)

    def run(program, *arguments, display):
        env = {**home, **request.getfixturevalue(display), **rig.environment(tmp_path / "ledger")}
        result = profile(harness.need_program(program), *arguments, env=env)
        ledger, = gpu_rig.read_ledgers(tmp_path / "ledger")
        assert_measured(result, frames=ledger["frames"])
        assert ledger["frames"] >= FRAMES
        return result, ledger
    return run


def assert_each_draw_costs_what_was_planted(run):
    for row in run.rows(op="shader"):
        assert row["gpu_ms"] == pytest.approx(row["calls"] * DRAW_MS, rel=0.03)


@pytest.mark.parametrize("program, display", [("glmark2", "x11"),
                                              ("glmark2-es2-wayland", "wayland")])
def test_glmark2(on_the_rig, program, display):
    run, ledger = on_the_rig(program, "--size", "128x128", f"--benchmark=texture:nframes={FRAMES}",
                             display=display)
    assert_each_draw_costs_what_was_planted(run)
    assert sum(run.total(row, "gpu_ms") for row in run.report["rows"] if row["gpu_ms"]) == (
        pytest.approx(ledger["gpu_ns"] / 1e6, rel=0.1))


def test_mpv(on_the_rig):
    run, _ = on_the_rig("mpv", "--no-config", "--vo=gpu", "--gpu-context=x11egl", "--untimed",
                        f"--frames={FRAMES}", "av://lavfi:testsrc", display="x11")
    assert_each_draw_costs_what_was_planted(run)
