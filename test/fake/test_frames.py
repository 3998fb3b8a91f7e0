"""Where frames end, which are recorded, and when they are reported."""

import re
from statistics import mean

import pytest

from fake.scripted import EVERY_FRAME, each_method, exactly


def ramp_ms(frames):
    """The mean cost of those frames of the ramp scenario."""
    return mean(frame + 1 for frame in frames)


def live_reports(run):
    """The frames and GPU time of each live table."""
    headings = re.findall(r"^fips: frames? (\d+)(?:-(\d+))?.* GPU ([\d.]+) ms", run.stderr, re.M)
    return [(range(int(first), int(last or first) + 1), float(gpu_ms))
            for first, last, gpu_ms in headings]


@each_method
def test_frame_times_leave_out_start_up(play, method):
    frame_ms = play("ramp", method, frames=22).report["frame_ms"]
    assert (frame_ms["mean"], frame_ms["max"]) == exactly((12, 22))
    assert (frame_ms["p50"], frame_ms["p99"]) == pytest.approx((12, 22), rel=0.02)


@pytest.mark.parametrize("first_use_ms, shares", [(0, []), (210, ["50"])])
def test_expensive_first_use_is_noted(play, first_use_ms, shares):
    run = play("ramp", "serial", frames=20, first_use_ns=first_use_ms * 1_000_000)
    assert re.findall(r"first uses are (\d+)%", " ".join(run.report["notes"])) == shares


@pytest.mark.parametrize("pause_ms", [0, 60, 150])
@pytest.mark.parametrize("compile_ms", [0, 90])
def test_loading_reads_the_same_however_the_clock_cuts_it(play, pause_ms, compile_ms):
    run = play("ramp", "serial", frames=20, loading_steps=21, pause_ns=pause_ms * 1_000_000,
               compile_ns=compile_ms * 1_000_000)
    assert run.report["gpu_ms"] == exactly(21 * 10 / 20 + ramp_ms(range(20)))
    assert re.findall(r"first uses are (\d+)%", " ".join(run.report["notes"])) == ["50"]


def test_single_frame_has_a_frame_time(play):
    assert play("ramp", frames=1).report["frame_ms"]["mean"] == exactly(1)


@each_method
@pytest.mark.parametrize("options, frames", [
    (("--start", "5"), range(5, 20)),
    (("--end", "7"), range(7)),
    (("--start", "5", "--end", "12"), range(5, 12)),
    (("--start", "19", "--end", "500"), range(19, 20))], ids=str)
def test_start_and_end(play, method, options, frames):
    # Results outlive --end, and the GPU is still busy with the frame before --start.
    run = play("ramp", method, (*EVERY_FRAME, *options), latency_frames=3, swap_ahead=1)
    assert run.report["frames"] == run.report["counters"]["draw_calls"] == len(frames)
    assert run.row(op="shader")["gpu_ms"] == exactly(ramp_ms(frames))


@each_method
def test_no_timing_outside_the_recorded_frames(play, method):
    run = play("ramp", method, (*EVERY_FRAME, "--start", "5", "--end", "12"), log_frames=1)
    outside = run.truth.frames[1:4] + run.truth.frames[12:]
    assert not any(frame["query_calls"] or frame["finishes"] for frame in outside)


@each_method
@pytest.mark.parametrize("period", [1, 5])
def test_period(play, method, period):
    options = ("-p", "1") if period == 1 else ("-p", str(period), *EVERY_FRAME)
    run = play("ramp", method, options, frames=20, latency_frames=3)
    periods = [range(first, first + period) for first in range(0, 20, period)]
    assert live_reports(run) == [(frames, ramp_ms(frames)) for frames in periods]


@pytest.mark.parametrize("options, seconds", [((), 1), (("--interval", "0.25"), 0.25)], ids=str)
def test_interval(play, options, seconds):
    run = play("paced", options=(*EVERY_FRAME, *options), frames=400)
    periods = [frames for frames, _ in live_reports(run)]
    covered = [frame for frames in periods for frame in frames]
    frames_per_report = seconds / 0.016
    assert covered == list(range(len(covered)))
    assert len(covered) >= 400 - frames_per_report - 1
    assert all(abs(len(frames) - frames_per_report) <= 1 for frames in periods[:-1])


@each_method
@pytest.mark.parametrize("end", ["finish", "flush", "readback"])
def test_frames_without_swaps(play, method, end):
    run = play("no_swap", method, end=end, steps=20)
    assert (run.report["frame_end"], run.report["frames"]) == (end, 20)
    run.assert_all_measured()


@pytest.mark.parametrize("end", ["finish", "flush", "readback"])
def test_slow_first_frame_without_swaps(play, end):
    run = play("no_swap", "serial", end=end, steps=20, first_ns=150_000_000)
    assert run.report["frames"] == 20


def test_a_flush_before_a_slow_first_swap_gets_no_table(play):
    run = play("no_swap", "serial", end="flush", steps=1, swaps=5, first_ns=2_000_000_000)
    assert live_reports(run) and "no swaps" not in run.stderr


@each_method
def test_frames_by_time(play, method):
    run = play("no_swap", method, steps=200)
    assert run.report["frame_end"] == "time"
    assert 100 <= run.report["frame_ms"]["mean"] <= 115
    run.assert_exact()


def test_run_too_short_for_a_frame(play):
    run = play("no_swap", "serial", steps=2)
    assert (run.report["frame_end"], run.report["frames"]) == ("exit", 1)
    run.assert_all_measured()


def test_unmeasured_is_not_zero(play):
    run = play("no_swap", "elapsed", steps=2)
    assert [(row["gpu_ms"], row["calls"]) for row in run.gpu_rows()] == [(None, 2)] * 2


@each_method
def test_first_swap_folds_earlier_frames(play, method):
    run = play("no_swap", method, end="finish", steps=20, swaps=5)
    assert (run.report["frame_end"], run.report["frames"]) == ("swap", 5)
    run.assert_all_measured()


@pytest.mark.parametrize("sleep_ns", [0, 5_000, 2_000_000])
def test_a_sleep_does_not_make_the_next_preemption_one(play, sleep_ns):
    account = play("preempted", "serial", sleep_ns=sleep_ns).report["account"]
    assert account["sleep_ms"] == pytest.approx(sleep_ns / 1e6, abs=0.001)
    assert account["program_ms"] == pytest.approx(12, abs=0.01)
