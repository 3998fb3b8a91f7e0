"""The fake driver and its workloads, without fips: the yardstick must be right itself."""

import pytest

import harness
from fake.scripted import Truth, command, run_bare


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
