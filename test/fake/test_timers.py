"""Timers that wrap, lie or are missing."""

import pytest

from fake.scripted import each_method, each_query_method

query_methods_and_auto = pytest.mark.parametrize("method", ["auto", "elapsed", "timestamp"])


@pytest.mark.parametrize("renderer, method", [
    ("Mesa Intel(R) UHD Graphics 620 (KBL GT2)", "timestamp"),
    ("zink (AMD Radeon RX 6600 (RADV NAVI23))", "timestamp"),
    ("llvmpipe (LLVM 15.0.6, 256 bits)", "serial"),
    ("zink (llvmpipe (LLVM 15.0.6, 256 bits))", "serial"),
    ("D3D12 (Microsoft Basic Render Driver)", "serial"),
    ("softpipe", "serial")])
def test_auto_goes_by_the_renderer(play, renderer, method):
    run = play("plain", renderer=renderer)
    assert (run.report["renderer"], run.report["method"]) == (renderer, method)


@each_method
@pytest.mark.parametrize("reported_bits", [36, 64])
def test_timer_wraps_at_36_bits(play, method, reported_bits):
    run = play("plain", method, frames=200, unit_ns=10_000_000, true_bits=36,
               elapsed_bits=reported_bits, timestamp_bits=reported_bits)
    assert run.truth.facts["wall_ns"] > 2 * 2**36
    run.assert_all_measured()


@each_method
def test_absurd_first_result(play, method):
    play("plain", method, absurd_first=1, steady=1).assert_exact()


@each_query_method
@pytest.mark.parametrize("latency_frames", [0, 3])
@pytest.mark.parametrize("read_after", [0, 6], ids=["program_reads_first", "fips_reads_first"])
def test_disjoint_event(play, method, latency_frames, read_after):
    run = play("disjoint", method, api="gles", latency_frames=latency_frames, read_after=read_after)
    run.assert_exact()
    spans_in_flight = 2 * (latency_frames + 2)
    assert 2 <= run.report["dropped_spans"] <= spans_in_flight


@each_query_method
def test_disjoint_event_with_nothing_in_flight(play, method):
    play("idle_disjoint", method, api="gles").assert_all_measured()


def test_serial_ignores_a_disjoint_event(play):
    play("disjoint", "serial", api="gles", read_after=6).assert_all_measured()


@query_methods_and_auto
def test_timer_that_is_always_zero(play, method):
    run = play("plain", method, frames=100, zero_timer=1, steady=1)
    assert run.report["method"] == "serial"
    run.assert_exact()
    assert run.report["notes"]


@query_methods_and_auto
@pytest.mark.parametrize("driver", [
    {"api": "compat", "version": 21, "no_timer": 1},
    {"api": "core", "version": 32, "no_timer": 1},
    {"api": "gles", "version": 20, "no_timer": 1},
    {"api": "gles", "version": 32, "no_timer": 1},
    {"api": "core", "elapsed_bits": 0, "timestamp_bits": 0}], ids=str)
def test_no_timer(play, method, driver):
    run = play("plain", method, **driver)
    assert run.report["method"] == "serial"
    run.assert_all_measured()


@query_methods_and_auto
@pytest.mark.parametrize("useless", ["elapsed", "timestamp"])
def test_only_one_target_counts(play, method, useless):
    run = play("plain", method, api="gles", **{f"{useless}_bits": 0})
    assert run.report["method"] != useless
    run.assert_all_measured()


def test_own_timer_without_timestamps_forces_serial(play):
    run = play("own_timer", api="gles", timestamp_bits=0)
    assert run.report["method"] == "serial"
    run.assert_all_measured()


@pytest.mark.parametrize("timestamp_bits, method", [(64, "timestamp"), (0, "serial")])
def test_multiview_gets_no_elapsed_query(play, timestamp_bits, method):
    run = play("multiview", api="gles", timestamp_bits=timestamp_bits)
    assert run.report["method"] == method
    run.assert_all_measured()


@pytest.mark.parametrize("after", [0, 1, 2])
def test_another_thread_ends_the_frame_inside_an_occlusion_query(play, after):
    """No drain may fall inside the query, so its span has to outlast the frame."""
    play("frame_ends_in_query", "serial", after=after).assert_all_measured()
