"""Hitches, frame times and the verdict, on the scripted clock of workload/hitches.c."""

import pytest

from fake.scripted import each_method, exactly
from where import reports

TIMED, UNTIMED = ("--sample", "1"), ("--sample", "100000")
TURNS = "The program's code (10.0 ms) and the GPU (10.0 ms) take turns; the wait is in "
VSYNC = "Holds 60 fps (vsync) with "


@pytest.mark.parametrize("options", [TIMED, UNTIMED], ids=["timed", "untimed"])
@each_method
@pytest.mark.parametrize("planted, cause, program, words", [
    ("cpu", "cpu", None, "the program's CPU time"),
    ("sleep", "sleep", None, "sleep"),
    ("compile", "compile", None, "compiling and linking"),
    ("link", "compile", 2, "linking program 2"),
    ("first_draw", "first_draw", 2, "first draw of program 2"),
    ("buffer", "upload", None, "uploading"),
    ("texture", "upload", None, "uploading"),
    ("readback", "readback", None, "reading back"),
    ("wait", "wait", None, "GPU"),
    ("swap", "swap", None, "waiting for the display")])
def test_planted_hitch_is_named(script, planted, cause, program, words, method, options):
    run = script("hitch", cause=planted, method=method, options=options)
    assert run.report["method"] == method
    assert (run.report["timed_frames"] < 10) == (options == UNTIMED)
    where = ""
    if planted == "wait" and method == "serial":
        words = "waiting for the GPU"  # On hardware, serial has no time for the whole frame.
    elif planted == "wait":
        where = ", in Shader program 1" if options == TIMED else ", row unknown"
    hitch, = run.report["hitches"]
    assert (hitch["frame"], hitch["cause"], hitch["program"]) == (41, cause, program)
    assert hitch["text"] == f"frame 41: 45.0 ms, {words} +40.0 ms{where}"
    assert sum(hitch["account"].values()) == exactly(45)
    assert f"  {hitch['text']}\n" in run.stderr


def test_cause_is_what_grew_not_what_is_largest(script):
    hitch, = script("hitch", cause="buffer", cpu_ms=50).report["hitches"]
    assert (hitch["cause"], hitch["ms"], hitch["cause_ms"]) == ("upload", exactly(90),
                                                                pytest.approx(40, abs=0.001))


@pytest.mark.parametrize("cpu_ms, extra_ms, count", [(10, 4, 0), (10, 6, 1), (1, 1, 0), (1, 3, 1)])
def test_hitch_is_half_as_long_again_and_2_ms_longer(script, cpu_ms, extra_ms, count):
    run = script("hitch", cause="cpu", cpu_ms=cpu_ms, extra_ms=extra_ms)
    assert len(run.report["hitches"]) == count


def test_percentiles_lows_and_worst_frames(script):
    """After the start-up frame, 2000 frames: 20 each of 1 to 100 ms, but for two of 300 and 500."""
    run = script("spread")
    times = sorted([*range(1, 101)] * 20)[:-2] + [300, 500]
    assert run.report["frame_ms"] == exactly(
        {"mean": sum(times) / 2000, "p50": 50, "p90": 90, "p99": 99, "max": 500})
    assert run.report["fps"] == exactly(
        {"mean": 2000e3 / sum(times), "low_1_percent": 20e3 / sum(times[-20:]),
         "low_0_1_percent": 2e3 / (300 + 500)})
    assert run.report["hitches"][0]["ms"] == exactly(500)
    assert "lows: 1% 7.69 fps, 0.1% 2.50 fps" in reports.report(run, "--start", "1").stdout


@pytest.mark.parametrize("options", [TIMED, ("--sample", "10")], ids=["timed", "sampled"])
@pytest.mark.parametrize("settings, limit, bound, words", [
    ({"cpu_ms": 2, "gpu_ms": 20, "swap_ahead": 1}, "gpu", "gpu", "GPU-bound."),
    ({"cpu_ms": 18, "gpu_ms": 20, "swap_ahead": 1}, "gpu", "gpu", "GPU-bound."),
    ({"cpu_ms": 20, "gpu_ms": 2, "swap_ahead": 1}, "program", "cpu", "CPU-bound, in the program"),
    ({"cpu_ms": 20, "gpu_ms": 2, "swap_ahead": 1, "loading_ms": 4000}, "program", "cpu",
     "CPU-bound, in the program"),
    ({"cpu_ms": 2, "gpu_ms": 3, "refresh_ns": 16666667}, "display", "presentation", VSYNC),
    ({"cpu_ms": 2, "gpu_ms": 12, "refresh_ns": 16666667}, "display", "presentation", VSYNC),
    ({"cpu_ms": 10, "gpu_ms": 10, "refresh_ns": 16666667, "swap_ahead": 1}, "display",
     "presentation", VSYNC),
    # The two take turns, whether the program waits in the swap or before it.
    ({"cpu_ms": 10, "gpu_ms": 10}, "unknown", "unknown", TURNS + "SwapBuffers."),
    ({"cpu_ms": 10, "gpu_ms": 10, "finish": 1}, "unknown", "unknown", TURNS + "glFinish"),
    ({"cpu_ms": 20, "gpu_ms": 2, "frames": 3}, "unknown", "unknown",
     "Limit unknown: too few frames; run longer"),
], ids=["gpu", "gpu-just", "cpu", "cpu-after-loading", "vsync", "busy-vsync", "overlapped-vsync",
        "turns", "finish", "short"])
def test_verdict(script, settings, limit, bound, words, options):
    run = script("balance", options=options, **settings)
    assert (run.report["limit"], run.report["bound"]) == (limit, bound)
    assert words in " ".join(run.stderr.split())
