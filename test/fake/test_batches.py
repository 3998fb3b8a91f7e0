"""Shares, GPU time and verdict stay true wherever the driver cuts its batches."""

import pytest

import harness
from fake import truths
from fake.scripted import command, each_query_method
from fake.test_default_runs import labelled, main_scene

IRIS = {"renderer": "Mesa Intel(R) Xe Graphics (TGL GT2)", "compute_batch": 1}
REAL = {**truths.DRIVERS["blocking"], "flush_ns": 15_000}


def assert_true(run, limit, points=3, error=0.06):
    scene, truth = main_scene(run), truths.main_scene(run.truth)
    assert scene["limit"] == limit
    assert scene["gpu_ms"] == pytest.approx(truth.gpu_ms, rel=error)
    shares = {label: row["percent"] for label, row in labelled(scene).items()}
    assert shares == pytest.approx({label: share for label, share in truth.shares.items()
                                    if label != "swap"}, abs=points)


@each_query_method
@pytest.mark.parametrize("draws_need_compute", [0, 1])
def test_compute_batch_is_timed_exactly(play, method, draws_need_compute):
    run = play("compute", method, frames=20, draws_need_compute=draws_need_compute, **IRIS)
    run.assert_all_measured()
    assert run.truth.facts["finishes"] == 1, "the workload's own"


@pytest.mark.parametrize("draws_need_compute", [0, 1])
@pytest.mark.parametrize("program_ms, limit", [(1, "gpu"), (40, "program")])
def test_compute_in_a_default_run(play, draws_need_compute, program_ms, limit):
    run = play("compute", options=(), draws_need_compute=draws_need_compute,
               program_ns=program_ms * 10**6, **IRIS, **REAL)
    assert_true(run, limit)
    assert "can miss compute work" not in run.stderr
    assert run.report["cost_percent"] < 2


def test_untimed_frames_hold_their_compute_work(play):
    """Without it the GPU would seem idle in the swap, and the display the limit."""
    run = play("compute", options=("--sample", "50"), draws_need_compute=1, **IRIS)
    assert_true(run, "gpu", error=0.03)


@each_query_method
@pytest.mark.parametrize("draws, batch_calls", [(300, 100), (2000, 100), (2000, 300)])
def test_a_starved_gpu_is_charged_no_idle_time(play, method, draws, batch_calls):
    run = play("starved", method, options=(), draws=draws, **{**REAL, "batch_calls": batch_calls})
    assert_true(run, "program", error=0.1)
    assert run.report["cost_percent"] < 2


def test_a_spike_is_not_taken_for_idle_time(play):
    run = play("starved", options=(), spike_ms=60, **REAL)
    assert run.report["hitches"][0]["cause"] == "wait"
    assert_true(run, "program", points=6, error=0.1)


def test_a_tiling_gpu_is_never_flushed(play):
    """A flush there would split a pass. Each one would add to the time in the driver."""
    def wall_ns(renderer):
        return play("starved", frames=20, renderer=renderer, batch_calls=16,
                    flush_ns=10**5).truth.facts["driver_ns"]
    assert wall_ns("Mali-G610") < wall_ns("Fake GPU")


@pytest.mark.parametrize("method", ["elapsed", "timestamp", "serial"])
def test_overlap_counts_once(play, method):
    """Half of each draw is still running when the next begins."""
    run = play("gpu_bound", method, options=(), overlap_percent=50, call_ns=0, swap_ahead=1)
    assert main_scene(run)["gpu_ms"] == pytest.approx(truths.main_scene(run.truth).gpu_ms, rel=0.01)
    if method != "elapsed":
        assert_true(run, "gpu", points=0.1)


@pytest.mark.parametrize("driver", ["blocking", "spinning"])
def test_the_swaps_own_work_has_a_row(play, driver):
    """No heavy tail: a swap that takes longer than the drawing passes for a wait."""
    run = play("gpu_bound", options=(),
               **{**truths.DRIVERS[driver], "swap_gpu_ns": 2_000_000, "gpu_tail_per_mille": 0})
    assert_true(run, "gpu", error=0.02)
    scene, truth = main_scene(run), truths.main_scene(run.truth)
    row, = (row for row in scene["rows"] if row["op"] == "swap_work")
    assert row["percent"] == pytest.approx(truth.shares["swap"], abs=1)
    assert scene["account"]["display_wait_ms"] < 0.02 * truth.frame_ms


@pytest.mark.parametrize("scenario, settings", [
    ("cpu_bound", REAL), ("vsync", REAL), ("limiter", REAL), ("two_windows", REAL),
    # A GPU that itself waits for a display of 60 or of 24 Hz looks like these.
    ("gpu_bound", {"swap_ahead": 1, "swap_gpu_ns": 4_666_667}),
    ("gpu_bound", {"swap_ahead": 1, "swap_gpu_ns": 29_666_667})])
def test_no_other_gap_passes_for_the_swaps_work(play, scenario, settings):
    run = play(scenario, options=(), **settings)
    assert sum(row["percent"] for row in run.rows(op="swap_work")) < 1


@pytest.mark.parametrize("renderer, wanted, is_noted", [
    ("NVIDIA H100/PCIe/SSE2", "1", True), ("NVIDIA H100/PCIe/SSE2", "0", False),
    ("Fake GPU", "1", False)])
def test_nvidias_threaded_mode_is_noted(play, monkeypatch, renderer, wanted, is_noted):
    monkeypatch.setenv("__GL_THREADED_OPTIMIZATIONS", wanted)
    run = play("gpu_bound", frames=10, renderer=renderer)
    assert any("threaded driver" in note for note in run.report["notes"]) == is_noted


@pytest.mark.parametrize("name, is_noted", [("game:gdrv0", True), ("game:disk$0", False)])
def test_galliums_driver_thread_is_noted(tmp_path, name, is_noted):
    """The main thread stands in for it, with the name that Mesa gives it."""
    workload, *arguments = command("gpu_bound", frames=10)
    (tmp_path / name).symlink_to(workload)
    run = harness.run(harness.FIPS, tmp_path / name, *arguments)
    assert harness.final_reports(run.stderr) and ("threaded driver" in run.stderr) == is_noted


@pytest.mark.parametrize("renderer, is_tiler", [
    ("FD220", True), ("FDA32", True), ("FD650", True), ("zink (Turnip Adreno (TM) 740)", True),
    ("AMD Radeon FD1", False)])
def test_which_gpus_are_tilers(play, renderer, is_tiler):
    assert (play("gpu_bound", options=(), frames=10, renderer=renderer).report["by"] == "pass") == (
        is_tiler)
