"""The fake driver and its workloads, without fips: the yardstick must be right itself."""

import statistics

import pytest

import harness
from fake import truths
from fake.scripted import NS_PER_MS, Truth, command, run_bare


@pytest.mark.parametrize("mistake, complaint", {
    "nested_query": "has an active query",
    "unknown_name": "the query is unknown",
    "wrong_target": "of another target",
    "inside_begin": "inside glBegin",
    "inside_list": "compiled into a list",
    "into_query_buffer": "a query buffer is bound",
    "foreign_state": "no such state",
    "foreign_entry_point": "not in this API",
    "unknown_entry_point": "unknown name",
    "no_context": "no current context",
    "get_error": "glGetError",
}.items())
def test_invalid_call_is_caught(mistake, complaint):
    api = "core" if mistake == "unknown_name" else "compat"
    result = harness.run(*command("misuse", mistake=mistake, api=api))
    assert result.returncode == 1
    assert complaint in result.stderr
    assert Truth.parse(result.stdout).facts["invalid_calls"] == 1


def test_wait_is_counted():
    assert run_bare("misuse", mistake="early_read").facts["waits"] == 1


def test_misspelt_setting_is_refused():
    assert harness.run(*command("plain", fames=3)).returncode == 2


def test_clock_and_ledger_follow_the_script():
    truth = run_bare("ramp", frames=3, log_frames=1)
    assert [frame["ns"] for frame in truth.frames] == [1_000_000, 2_000_000, 3_000_000]
    assert truth.accounts == [
        {"op": "shader", "program": 1, "calls": 3, "cpu_ns": 0, "gpu_ns": 6_000_000}]


@pytest.mark.parametrize("scenario", [
    "plain", "sleep_between_draws", "no_swap", "paced", "disjoint", "own_timer", "picked_name",
    "query_buffer", "lists", "listed_query", "unbalanced_list", "primitives", "uploads",
    "many_frames", "many_programs", "many_contexts", "many_draws"])
def test_scenario_passes_bare(scenario):
    truth = run_bare(scenario, api="gles" if scenario == "disjoint" else "compat")
    assert truth.total("gpu_ns") > 0
    assert truth.facts["waits"] == 0


@pytest.mark.parametrize("scenario", ["random_in_turns", "random_at_once"])
def test_random_threads_repeat_by_seed(scenario):
    first, again, other = (
        run_bare(scenario, seed=seed, threads=3, own_timers=1, listed_queries=1).total("gpu_ns")
        for seed in (1, 1, 2))
    assert first == again != other


def ms(facts, *names):
    return tuple(facts[f"{name}_ns"] / NS_PER_MS for name in names)


def frame_figures(figure, scenario="gpu_bound", **settings):
    return [frame[figure] for frame in run_bare(scenario, log_frames=1, **settings).frames]


@pytest.mark.parametrize("kind, figure, plain_ns", [
    ("gpu", "gpu_busy_ns", 12_000_000), ("cpu", "driver_ns", 20_000),
    ("cpu", "program_ns", 1_000_000)])
def test_noise_is_seeded_bounded_and_keeps_the_mean(kind, figure, plain_ns):
    first, again, other = (
        frame_figures(figure, draws=4, seed=seed, **{f"{kind}_noise_percent": 30})
        for seed in (1, 1, 2))
    assert first == again != other
    assert 0.7 * plain_ns <= min(first) < 0.9 * plain_ns < 1.1 * plain_ns < max(first)
    assert max(first) <= 1.3 * plain_ns
    assert statistics.mean(first) == pytest.approx(plain_ns, rel=0.02)


@pytest.mark.parametrize("kind, figure, plain_ns", [
    ("gpu", "gpu_busy_ns", 8_000_000), ("cpu", "driver_ns", 5000)])
def test_tail_is_rare_and_heavy(kind, figure, plain_ns):
    costs = frame_figures(figure, "goes_offscreen", frames=4000, **{f"{kind}_tail_per_mille": 50})
    factors = [ns / plain_ns for ns in costs[4:] if ns != plain_ns]
    assert 150 < len(factors) < 250
    assert min(factors) >= 2 and max(factors) == 50
    assert 3 < statistics.median(factors) < 5


def test_ledger_holds_the_noise_and_a_profiler_leaves_it_alone(play):
    settings = {"frames": 50, "seed": 3, **truths.DRIVERS["blocking"]}
    bare, profiled = run_bare("gpu_bound", **settings), play("gpu_bound", **settings).truth
    assert bare.total("gpu_ns") == bare.facts["gpu_busy_ns"]
    assert bare.accounts == profiled.accounts
    assert bare.facts["program_ns"] == profiled.facts["program_ns"]


@pytest.mark.parametrize("settings, start_delay, elapsed, stamped, swap, busy", [
    ({}, 10, 2, 2, 0, 6),
    ({"overlap_percent": 50}, 10, 4, 2, 0, 6),
    # The first batch is full after 5 ms of work, and the GPU then starves for another 5.
    ({"batch_calls": 2}, 0, 7, 7, 0, 6),
    ({"swap_gpu_ns": 3_000_000}, 10, 2, 2, 3, 9),
], ids=["exact", "overlap", "batches", "swap"])
def test_what_queries_see(settings, start_delay, elapsed, stamped, swap, busy):
    facts = run_bare("probe_spans", **settings).facts
    assert ms(facts, "start_delay", "elapsed", "stamped", "swap", "gpu_busy") == (
        start_delay, elapsed, stamped, swap, busy)


@pytest.mark.parametrize("compute_batch, order, stamped", [(0, 0, 3), (1, 0, 0), (1, 1, 0),
                                                           (1, 2, 0), (1, 3, 3)])
def test_queries_miss_a_compute_batch(compute_batch, order, stamped):
    facts = run_bare("probe_compute", compute_batch=compute_batch, order=order).facts
    assert ms(facts, "stamped", "gpu_busy") == (stamped, 3)


@pytest.mark.parametrize("latency_ms", [0, 7])
def test_late_result_keeps_its_value(latency_ms):
    facts = run_bare("probe_latency", latency_ns=latency_ms * 1_000_000).facts
    assert ms(facts, "available", "stamp") == (1 + latency_ms, 1)
    assert facts["waits"] == 0


def test_fence_signals_at_its_place_in_the_batch():
    facts = run_bare("probe_fence").facts
    assert ms(facts, "signalled") == (3,)
    assert (facts["fence_waits"], facts["live_fences"]) == (2, 0)


@pytest.mark.parametrize("settings, cpu_ms", [
    ({}, 1 + 4), ({"spin_for_gpu": 1}, 1 + 4 + 8), ({"spin_for_display": 1}, 1 + 4 + 16)])
def test_cpu_clock_runs_while_its_thread_does(settings, cpu_ms):
    facts = run_bare("probe_clocks", **settings).facts
    assert ms(facts, "cpu", "other_cpu") == (cpu_ms, 100)
    assert ms(facts, *truths.PARTS) == (1, 2, 4, 8, 16, 0)


def test_reading_the_cpu_clock_can_cost_time():
    facts = run_bare("probe_clocks", cpu_clock_ns=1500).facts
    assert (facts["cpu_clock_reads"], facts["measuring_ns"]) == (4, 2 * 1500)


@pytest.mark.parametrize("scenario, setting", [
    ("upload_waits", {"upload_waits": 1}), ("blit_waits", {"blit_waits": 1}),
    ("gpu_bound", {"batch_calls": 4, "queue_batches": 1})])
def test_ordinary_call_can_wait(scenario, setting):
    """A first swap that runs ahead has nothing to wait for, so any wait was in another call."""
    off, on = (frame_figures("gpu_wait_ns", scenario, frames=1, swap_ahead=1, **settings)
               for settings in (dict.fromkeys(setting, 0), setting))
    assert off == [0]
    assert on[0] >= 4_000_000


@pytest.mark.parametrize("interval, frame_ns", [(0, 6_200_000), (1, 16_666_667), (2, 33_333_334)])
def test_swap_interval(interval, frame_ns):
    assert set(frame_figures("ns", "vsync", frames=9, swap_interval=interval)[1:]) == {frame_ns}


def test_contexts_can_share_one_gpu():
    own, shared = (truths.whole_run(run_bare("two_windows", swap_ahead=1, one_gpu=one_gpu))
                   for one_gpu in (0, 1))
    assert own.frame_ms < own.gpu_ms == shared.gpu_ms <= shared.frame_ms
