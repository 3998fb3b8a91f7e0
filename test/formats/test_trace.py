"""--timeline, and the trace made from it."""

import json
from collections import defaultdict

import pytest

from capture.synthetic import small_run
from fake import scripted
from formats.runs import DAMAGED_MOMENTS, ODD_FIGURES, mark, profile_demo, report, usage


def tracks_of(capture):
    """Name or thread id -> [(start ns, end ns, groups, name)]. Every track must nest properly."""
    names, slices = {}, defaultdict(list)
    groups, reached = defaultdict(list), defaultdict(int)
    for event in json.loads(report(capture, "-f", "trace").stdout)["traceEvents"]:
        track, start = event["tid"], round(event["ts"] * 1000)
        if event["name"] == "thread_name":
            names[track] = event["args"]["name"]
        if event["ph"] not in "BEX":
            continue
        assert start >= reached[track], event
        reached[track] = start + round(event.get("dur", 0) * 1000)
        if event["ph"] == "B":
            groups[track].append(event["name"])
        elif event["ph"] == "E":
            groups[track].pop()
        else:
            slices[names.get(track, track)].append(
                (start, reached[track], [*groups[track]], event["name"]))
    assert not any(groups.values())
    return slices


@pytest.mark.parametrize("driver, method", [("llvmpipe", "serial"), ("softpipe", "elapsed")])
def test_threads_and_the_gpu_share_a_clock(tmp_path, driver, method):
    run = profile_demo(tmp_path / "capture.jsonl", "--timeline", "--method", method, driver=driver)
    tracks = tracks_of(run.capture)
    frames, gpu = tracks.pop("Frames"), tracks.pop("GPU context 1")
    thread, = tracks.values()
    assert "SwapBuffers" in [name for *_, name in thread]
    on_cpu, on_gpu = ([span for span in track if "(water)" in span[3]] for track in (thread, gpu))
    assert on_gpu
    for (start, end, groups, _), call in zip(on_gpu, on_cpu):
        assert groups and groups == call[2]
        frame, = (frame for frame in frames if frame[0] <= call[0] < frame[1])
        assert frame[0] < (start + end) / 2 < frame[1]


def test_without_a_timeline_it_says_so(write):
    result = report(write(small_run()), "-f", "trace")
    events = json.loads(result.stdout)["traceEvents"]
    assert "--timeline" in result.stderr
    assert [event["dur"] for event in events if event["ph"] == "X"] == [10000] * 5
    draws = [event["args"] for event in events if event["name"] == "Draw calls"]
    assert draws == [{"/frame": 3}] * 5


def test_spans_past_the_cap_are_counted(tmp_path):
    run = scripted.run_profiled(tmp_path / "capture.jsonl", "many_draws", "serial",
                                ("--sample", 1, "--timeline"), count=40000)
    run.assert_all_measured()
    draws_and_swap = 40001
    assert f"{draws_and_swap - 32768} spans" in report(run.capture, "-f", "trace").stderr


@pytest.mark.parametrize("driver", [
    {}, {"api": "gles"}, {"latency_frames": 3}, {"true_bits": 36, "timestamp_bits": 36}], ids=str)
def test_gpu_spans_are_placed_exactly(tmp_path, driver):
    """The fake GPU runs each frame's one draw, of N + 1 ms, during the swap."""
    run = scripted.run_profiled(tmp_path / "capture.jsonl", "ramp", "auto",
                                ("--sample", 1, "--timeline"), **driver)
    tracks = tracks_of(run.capture)
    gpu, frames = ([span[:2] for span in tracks[name]] for name in ("GPU context 1", "Frames"))
    assert len(gpu) >= 15 and gpu[1:] == frames[1:len(gpu)]


def events_of(result, phase):
    return [event for event in json.loads(result.stdout)["traceEvents"] if event["ph"] == phase]


def test_usage_and_marks(write):
    capture = write([*small_run(20), mark(3, 'boss "é"'), mark(15, "é" * 200),
                     usage(0, 9, gpu_percent=0, power_w=7.5, engines={"render": 12.5}),
                     usage(10, 19, gpu_percent=80)])
    result = report(capture, "-f", "trace")
    assert [(event["name"], event["ts"], event["args"]) for event in events_of(result, "C")
            if event["name"].startswith("GPU")] == [
        ("GPU busy", 1e6, {"%": 0}), ("GPU power", 1e6, {"W": 7.5}),
        ("GPU engine render", 1e6, {"%": 12.5}), ("GPU busy", 1.1e6, {"%": 80})]
    assert [(event["name"], event["ts"], event["pid"]) for event in events_of(result, "i")] == [
        ('boss "é"', 1.03e6, 100), ("é" * 127, 1.15e6, 100)]
    assert len(events_of(report(capture, "-f", "trace", "--start", 10), "i")) == 1


def test_damaged_usage_and_marks_are_left_out(write):
    clean = report(write(small_run(20)), "-f", "trace")
    result = report(write([*small_run(20), *DAMAGED_MOMENTS, ODD_FIGURES]), "-f", "trace")
    assert result.stdout == clean.stdout
    assert f"skipped {len(DAMAGED_MOMENTS)} damaged" in result.stderr
