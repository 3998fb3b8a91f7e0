"""Timing some frames only: the cost keeps to the budget, and the shares stay true.

The paced scenario has frames of 16 ms. With 100 draws, each of the EXPENSIVE drivers makes a
timed frame a quarter to a half as long again."""

import pytest

from fake.scripted import each_method, run_bare

EXPENSIVE = {
    "query_cpu": ("elapsed", {"query_cpu_ns": 20_000}),
    "stamp_cpu": ("timestamp", {"query_cpu_ns": 40_000}),
    "hidden_gpu": ("elapsed", {"query_gpu_ns": 20_000}),
    "hidden_gpu_a_frame_later": ("elapsed", {"query_gpu_ns": 20_000, "swap_ahead": 1}),
    "finish": ("serial", {"finish_ns": 80_000}),
}


@pytest.fixture(params=EXPENSIVE)
def play_expensive(request, play):
    """Runs the paced scenario under default pacing; gives the run and its true cost in percent."""
    method, driver = EXPENSIVE[request.param]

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
    assert 200 <= run.report["timed_frames"] <= 201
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
def test_expensive_timing_keeps_to_the_budget(play_expensive, budget):
    run, cost_percent = play_expensive(() if budget == 1 else ("--overhead", str(budget)))
    assert budget / 3 <= cost_percent <= budget
    assert run.report["cost_percent"] == pytest.approx(cost_percent, rel=0.25)
    # The first frames are flushed early, so expensive queries leave the GPU a few gaps there.
    for account in run.truth.accounts:
        assert run.total_ns(run.row(program=account["program"]), "gpu_ms") == pytest.approx(
            account["gpu_ns"], rel=2e-5)


@pytest.mark.parametrize("budget", [0.2, 2])
def test_a_given_overhead_is_a_limit_from_the_start(play_expensive, budget):
    _, cost_percent = play_expensive(("--overhead", str(budget)), frames=400, draws=2000)
    assert cost_percent <= budget


@pytest.mark.parametrize("flush", [0, 1], ids=["swap", "flush_and_swap"])
@pytest.mark.parametrize("draws", [100, 2000])
def test_the_first_three_seconds_cost_at_most_5_percent(play_expensive, draws, flush):
    _, cost_percent = play_expensive(frames=188, draws=draws, flush=flush)
    assert 1 <= cost_percent <= 5


def test_work_in_every_fourth_frame(play_expensive):
    run, _ = play_expensive(fourth_ns=8_000_000)
    assert_true_shares(run)


@pytest.mark.parametrize("draws, later_draws", [(2, 100), (100, 2)], ids=["slower", "cheaper"])
def test_scene_that_changes_halfway(play_expensive, draws, later_draws):
    run, cost_percent = play_expensive(draws=draws, later_draws=later_draws, trade_halfway=1)
    assert_true_shares(run)
    assert cost_percent <= 1


def test_a_shader_of_three_frames_is_sought_out(play_expensive):
    run, _ = play_expensive(frames=2000, visit=3)
    assert run.report["timed_frames"] < 400
    visitor = min(run.rows(op="shader"), key=lambda row: row["calls"])
    assert run.total_ns(visitor, "gpu_ms") == pytest.approx(3_000_000, rel=0.05)


def test_short_run_still_reports(play_expensive):
    run, _ = play_expensive(frames=3)
    run.assert_exact()


def test_our_own_work_makes_no_hitch(play_expensive):
    run, cost_percent = play_expensive(frames=2000)
    assert run.report["timed_frames"] > 5 and run.report["hitches"] == []
    frame_ms = run.report["frame_ms"]
    assert frame_ms["mean"] == pytest.approx(16 * (1 + cost_percent / 100), rel=0.002)
    assert frame_ms["p99"] <= 16.5
