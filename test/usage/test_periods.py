"""Where periods begin and end, and our own GPU figure: exact, on the fake driver."""

import subprocess
from statistics import mean

import pytest

import harness
from fake.scripted import command, each_method
from usage.runs import column, read_records

# The steady plain scenario has frames of 9.1 ms, of which the GPU works 8.1.
STEADY = command("plain", steady=1, frames=2000, latency_frames=3)


def test_the_manuals_example(monitor):
    lines = monitor.run(*STEADY, period=100, start=300, end=1800)
    assert column(lines, "frame") == list(range(399, 1800, 100))
    for line in lines:
        assert line.items() >= {"time_s": round((line["frame"] + 1) * 0.0091, 6), "fps": 109.89,
                                "gpu_percent": 89.01, "gpu_idle_percent": 10.99,
                                "source": "timing"}.items()
        assert not line.keys() & {"frequency_mhz", "voltage_v", "power_w", "engines"}
    plotted = harness.run(harness.need_program("gnuplot"), "-p", "-e",
                          "set table '/dev/stdout'; plot 'profile.dat' using 2:6 with lines",
                          cwd=monitor.path.parent, stderr=subprocess.DEVNULL)
    points = [line.split() for line in plotted.stdout.splitlines() if line.endswith("i")]
    assert points == [[str(frame), "89.01", "i"] for frame in column(lines, "frame")]


@each_method
@pytest.mark.parametrize("period, end, frames", [
    (1, 5, [0, 1, 2, 3, 4]), (8, 99, [7, 15, 19]), (10, 99, [9, 19]), (8, 11, [7, 10]),
    (50, 99, [19])])
def test_last_period_may_be_short(monitor, method, period, end, frames):
    """The ramp's frame N takes N + 1 ms, all on the GPU."""
    lines = monitor.run(*command("ramp", latency_frames=3), method=method, sample=1, period=period,
                        end=end)
    assert column(lines, "frame") == frames
    for before, line in zip([-1, *frames], lines):
        frame_ms = mean(range(before + 2, line["frame"] + 2))
        assert line["fps"] == pytest.approx(1000 / frame_ms, abs=0.006)
        assert line["gpu_percent"] == 100


@pytest.mark.parametrize("settings, frames", [
    ({}, 110), ({"interval": 0.25}, 28), ({"interval": 0}, 2000)], ids=str)
def test_interval(monitor, settings, frames):
    lines = monitor.run(*STEADY, **settings)
    assert column(lines, "frame") == [*range(frames - 1, 1999, frames), 1999]


@pytest.mark.parametrize("settings", [{"period": 8}, {"interval": 0.16}], ids=str)
def test_load_needs_no_timed_frame(monitor, step, settings):
    """Every fourth frame is twice as long, with the same calls, and has most of the GPU's work."""
    game = step(method="auto", sample=10**9, **settings)
    game.do("start 0", *200 * ["frames 3 1 16", "frames 1 17 32"])
    assert game.finish() == 0
    assert set(column(monitor.lines(), "gpu_percent")[1:-1]) == {25}


def test_load_follows_the_scene(monitor, step):
    game = step(method="auto", period=10, sample=10**9)
    game.do("start 0", "frames 10 2 20", "frames 10 15 20", "frames 10 1 10", "frames 3 1 10")
    assert game.finish() == 0
    assert [(line["fps"], line["gpu_percent"]) for line in monitor.lines()] == [
        (50, 10), (50, 75), (100, 10), (100, 10)]


def test_no_timer_is_no_figure(monitor):
    lines = monitor.run(*command("no_swap", steps=2), method="elapsed")
    assert [(line["frame"], line.get("gpu_percent"), line.get("source")) for line in lines] == [
        (0, None, None)]


@pytest.mark.parametrize("settings, frames", [
    ({"period": 1}, [0, 1, 2, 3, 4, 5]), ({"period": 4}, [3, 5]), ({"interval": 0.2}, [0, 5]),
    ({"period": 2, "start": 1}, [2, 4, 5]), ({"period": 2, "start": 3}, [4, 5]),
    ({"period": 2, "end": 3}, [1, 2]), ({"period": 2, "end": 1}, [0])], ids=str)
def test_loading_is_part_of_frame_0(monitor, settings, frames):
    """A second of drawing without a swap, then six frames of 2 ms."""
    lines = monitor.run(*command("no_swap", steps=100, swaps=6), sample=1, **settings)
    assert column(lines, "frame") == frames
    assert (lines[0]["fps"] < 5) == ("start" not in settings)
    assert all((line["fps"], line["gpu_percent"]) == (500, 100) for line in lines[1:])


@pytest.mark.parametrize("start, frames", [(0, [3, 7, 3, 5]), (4, [7, 5])])
def test_lines_written_before_a_fold_stay(monitor, start, frames):
    lines = monitor.run(*command("no_swap", end="finish", steps=10, swaps=6), period=4, start=start)
    assert column(lines, "frame") == frames
    assert column(lines, "time_s") == sorted(column(lines, "time_s"))
    assert lines[-1]["fps"] == 500


def test_slow_first_frame_of_a_program_that_never_swaps(monitor):
    lines = monitor.run(*command("no_swap", end="finish", steps=4, first_ns=150_000_000), period=1,
                        method="serial")
    assert column(lines, "frame") == [0, 1, 2, 3]


def test_frames_by_time_get_lines_in_the_end(monitor):
    lines = monitor.run(*command("no_swap", steps=600), method="serial")
    assert lines[0]["frame"] == 30 and len(lines) >= 3


def test_capture_has_the_same_figures_after_their_frames(monitor):
    lines = monitor.run(*STEADY, period=300, output=monitor.capture)
    frames, records = {}, []
    for record in read_records(monitor.capture):
        if record["type"] == "frame":
            frames[record.get("number", 0)] = record
        elif record["type"] == "usage":
            first, last = frames[300 * len(records)], frames[record["frame"]]
            assert [record.pop(key) for key in ("type", "stream", "start_ns", "end_ns")] == [
                "usage", last["stream"], first["start_ns"], last["start_ns"] + last["duration_ns"]]
            records.append(record)
    assert len(records) == 7
    assert records == [{name: value for name, value in line.items()
                        if name not in ("time_s", "pid")} for line in lines]
    assert harness.run(harness.FIPS, "report", monitor.capture).stderr.count("warning") == 0
