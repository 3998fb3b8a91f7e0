"""With every frame timed, the time reported is the time scripted."""

import pytest

from fake.scripted import NS_PER_MS, each_method, each_query_method, exactly


@each_method
@pytest.mark.parametrize("api, version", [
    ("compat", 21), ("compat", 30), ("compat", 46), ("core", 32), ("core", 46),
    ("gles", 20), ("gles", 30), ("gles", 32)])
def test_plain_frames(play, method, api, version):
    run = play("plain", method, api=api, version=version, frames=20, cpu_ns=7_000, finish_ns=30_000)
    run.assert_all_measured()
    assert run.report["method"] == method
    assert (run.report["frames"], run.report["timed_frames"]) == (20, 20)
    assert run.report["frame_end"] == "swap"


@each_method
def test_cpu_time_is_the_time_inside_calls(play, method):
    run = play("plain", method, cpu_ns=7_000, finish_ns=30_000, query_cpu_ns=500)
    run.assert_rows(lambda row: run.total_ns(row, "cpu_ms"), lambda account: account["cpu_ns"])


def test_rows_are_sorted_and_add_up(play):
    run = play("plain", steady=1)
    rows = run.gpu_rows()
    assert [row["gpu_ms"] for row in rows] == exactly([5.0, 2.1, 0.4, 0.3, 0.2, 0.1])
    assert [row["percent"] for row in rows] == exactly([row["gpu_ms"] / 0.081 for row in rows])
    assert run.report["gpu_ms"] == exactly(8.1)


@each_method
@pytest.mark.parametrize("flush", [0, 1])
def test_sleep_between_draws_is_not_gpu_time(play, method, flush):
    play("sleep_between_draws", method, flush=flush).assert_all_measured()


@each_method
@pytest.mark.parametrize("latency_frames", [1, 3, 10])
def test_late_results(play, method, latency_frames):
    run = play("plain", method, frames=40, latency_frames=latency_frames, swap_ahead=1)
    run.assert_all_measured()
    assert run.report["timed_frames"] == 40


@each_query_method
def test_results_that_are_too_late_are_dropped(play, method):
    run = play("plain", method, frames=200, latency_frames=100, steady=1)
    run.assert_exact()
    assert run.report["dropped_spans"] > 0


@each_method
def test_span_too_long_for_32_bits(play, method):
    run = play("plain", method, frames=3, unit_ns=100_000_000)
    run.assert_all_measured()
    assert run.row(program=2)["gpu_ms"] * NS_PER_MS > 2**32


@each_method
@pytest.mark.parametrize("api", ["compat", "gles"])
def test_program_with_its_own_timer(play, method, api):
    run = play("own_timer", method, api=api, latency_frames=2)
    run.assert_all_measured()
    assert run.report["method"] == ("serial" if method == "serial" else "timestamp")


@each_method
def test_program_takes_our_query_names(play, method):
    play("picked_name", method, latency_frames=2).assert_exact()


@each_method
def test_query_buffer_left_bound(play, method):
    play("query_buffer", method).assert_all_measured()


@each_method
@pytest.mark.parametrize("execute", [0, 1])
def test_display_lists(play, method, execute):
    play("lists", method, execute=execute).assert_exact()


@each_method
def test_query_in_a_list_forces_serial(play, method):
    run = play("listed_query", method)
    run.assert_all_measured()
    assert run.report["method"] == "serial"


@each_method
def test_list_that_leaves_begin_open(play, method):
    run = play("unbalanced_list", method)
    assert run.row(op="clear")["gpu_ms"] == exactly(1.0)
