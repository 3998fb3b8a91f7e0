"""Timing some frames only: the cost keeps to the budget, and the shares stay true.

The paced scenario has frames of 16 ms. With 100 draws, each of the DEAR drivers makes a timed frame
about half as long again."""

import pytest

from fake.scripted import each_method, exactly, run_bare
from usage.runs import read_records

DEAR = {
    "query_cpu": ("elapsed", {"query_cpu_ns": 40_000}),
    "stamp_cpu": ("timestamp", {"query_cpu_ns": 80_000}),
    "hidden_gpu": ("elapsed", {"query_gpu_ns": 40_000}),
    "hidden_gpu_a_frame_later": ("elapsed", {"query_gpu_ns": 40_000, "swap_ahead": 1}),
    "finish": ("serial", {"finish_ns": 80_000}),
}


@pytest.fixture(params=DEAR)
def play_dear(request, play):
    """Runs the paced scenario under default pacing; gives the run and its true cost in percent."""
    method, driver = DEAR[request.param]

    def play_both(options=(), **scene):
        settings = {"frames": 8000, "draws": 100, **driver, **scene}
        run = play("paced", method, options, **settings)
        bare_ns = run_bare("paced", **settings).facts["wall_ns"]
        return run, 100 * (run.truth.facts["wall_ns"] / bare_ns - 1)
    return play_both


def assert_true_shares(run):
    for account in run.truth.accounts:
        share = 100 * account["gpu_ns"] / run.truth.total("gpu_ns")
        assert run.row(program=account["program"])["percent"] == pytest.approx(share, abs=5)


@each_method
def test_one_frame_in_n(play, method):
    run = play("plain", method, ("--sample", "10"), frames=2000, steady=1)
    assert 130 <= run.report["timed_frames"] <= 270
    run.assert_exact()


def test_fixed_rate_has_no_fixed_stride(play):
    assert_true_shares(play("paced", options=("--sample", "4"), fourth_ns=16_000_000))


@each_method
def test_cheap_timing_covers_nearly_every_frame(play, method):
    run = play("paced", method, (), frames=1000, query_cpu_ns=1000, query_gpu_ns=1000,
               finish_ns=1000)
    assert run.report["timed_frames"] >= 900
    assert not any(row["few_frames"] for row in run.gpu_rows())


@pytest.mark.parametrize("budget", [1, 5, 10])
def test_dear_timing_keeps_to_the_budget(play_dear, budget):
    run, cost_percent = play_dear(() if budget == 1 else ("--overhead", str(budget)))
    assert budget / 3 <= cost_percent <= budget
    assert run.report["cost_percent"] == pytest.approx(cost_percent, rel=0.25)
    run.assert_exact()


@pytest.mark.parametrize("seed", range(10))
def test_a_few_muddled_trials_do_not_let_the_pace_run_away(play, seed):
    run = play("paced", "elapsed", ("--overhead", "10"), frames=2000, draws=100, seed=seed,
               query_gpu_ns=40_000)
    assert run.report["timed_frames"] <= 2000 / 5  # each costs half a frame


@pytest.mark.parametrize("flush", [0, 1], ids=["swap", "flush_and_swap"])
def test_a_dear_start_times_only_one_early_frame(play_dear, flush):
    run, _ = play_dear(frames=6, draws=1000, flush=flush)
    assert run.report["timed_frames"] == 2
    first, second = (frame.get("number", 0) for frame in read_records(run.capture)
                     if frame.get("end") == "swap" and frame.get("timed"))
    assert first == 0 and 2 <= second <= 5


def test_work_in_every_fourth_frame(play_dear):
    run, _ = play_dear(fourth_ns=8_000_000)
    assert_true_shares(run)


@pytest.mark.parametrize("draws, later_draws", [(2, 100), (100, 2)], ids=["dearer", "cheaper"])
def test_scene_that_changes_halfway(play_dear, draws, later_draws):
    run, cost_percent = play_dear(draws=draws, later_draws=later_draws, trade_halfway=1)
    assert_true_shares(run)
    assert cost_percent <= 1


def test_short_run_still_reports(play_dear):
    run, _ = play_dear(frames=3)
    run.assert_exact()
    assert all(row["few_frames"] for row in run.gpu_rows())


def test_slowed_frames_are_not_the_programs(play_dear):
    run, _ = play_dear(frames=2000)
    assert run.report["timed_frames"] > 5
    assert (run.report["frame_ms"]["mean"], run.report["frame_ms"]["max"]) == exactly((16, 16))
