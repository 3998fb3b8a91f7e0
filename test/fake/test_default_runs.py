"""What a run with no options concludes is true, on a driver with the faults of real ones."""

import json

import pytest

import harness
from fake import truths

SHARE_POINTS = 6
# Draws that each spin a little for a full queue cannot be told from a slow driver that just keeps
# the GPU busy.
ALIKE = {("many_spans", "spinning")}
each_driver = pytest.mark.parametrize("driver", truths.DRIVERS)


@pytest.fixture
def play_default(play):
    def run(scenario, driver="blocking", seed=1, options=(), **settings):
        return play(scenario, options=options, seed=seed, **{**truths.DRIVERS[driver], **settings})
    return run


def main_scene(run):
    scene, = (scene for scene in run.report["scenes"] if scene["main"])
    return scene


def labelled(scene):
    rows = [row for row in scene["rows"] if row.get("label")]
    assert len({row["label"] for row in rows}) == len(rows)
    return {row["label"]: row for row in rows}


@each_driver
@pytest.mark.parametrize("scenario", truths.LIMITS)
def test_main_scene(play_default, scenario, driver):
    run = play_default(scenario, driver)
    scene, truth = main_scene(run), truths.main_scene(run.truth)
    if (scenario, driver) in ALIKE:
        assert scene["limit"] == "unknown" and "--method serial would tell" in run.stderr
        return
    assert scene["limit"] == truths.LIMITS[scenario]
    assert scene["frames"] == pytest.approx(truth.frames, abs=3)
    assert scene["fps"]["mean"] == pytest.approx(truth.fps, rel=0.03)
    assert sum(scene["account"].values()) == pytest.approx(scene["frame_ms"]["mean"])
    for part in "program_ms", "sleep_ms", "driver_ms":
        assert scene["account"][part] == pytest.approx(truth.account[part],
                                                       abs=0.1 * truth.frame_ms), part
    if scene["limit"] == "gpu":
        assert scene["gpu_ms"] == pytest.approx(truth.gpu_ms, rel=0.06)
        for label, row in labelled(scene).items():
            assert row["percent"] == pytest.approx(truth.shares[label], abs=SHARE_POINTS), label


@each_driver
@pytest.mark.parametrize("scenario, culprit", [
    ("gpu_spike", "blast"), ("upload_waits", "a"), ("blit_waits", "burst")])
def test_a_call_that_waits_is_not_blamed(play_default, scenario, culprit, driver):
    run = play_default(scenario, driver)
    hitch = run.report["hitches"][0]
    assert (hitch["cause"], hitch["culprit"]) == ("wait", culprit)
    assert hitch["text"].endswith(f", in {culprit}; {hitch['repeats']} times, every 100 frames")
    assert hitch["repeats"] >= 5
    assert all(row["cpu_ms"] < 0.05 * run.report["frame_ms"]["mean"] for row in run.gpu_rows())


@pytest.mark.parametrize("swap_first", [0, 1])
@pytest.mark.parametrize("settings, limit", [
    ({}, "sleep"), ({"step_ns": 10**6}, "sleep"), ({"sleep_ns": 7 * 10**6}, "program")])
def test_a_limiter_at_an_odd_rate_is_told_from_a_fixed_sleep(play_default, settings, limit,
                                                             swap_first):
    """The program takes two thirds of the frame, but only without a limiter would less help."""
    run = play_default("limiter", frame_ns=22 * 10**6, program_ns=15 * 10**6,
                       swap_first=swap_first, **settings)
    assert run.report["account"]["program_ms"] > 0.6 * run.report["frame_ms"]["mean"]
    assert run.report["limit"] == limit


def test_one_scene_is_not_mentioned(play_default):
    run = play_default("heavy_tail")
    assert len(run.report["scenes"]) == 1 and "scene" not in run.stderr


def test_the_report_leads_with_the_main_scene(play_default):
    run = play_default("pause_then_play")
    assert [(scene["kind"], scene["main"]) for scene in run.report["scenes"]] == [
        ("loading", False), ("steady", True)]
    final = run.stderr.partition("fips: main scene of ")[2]
    assert "menu" not in final and "\n  scene 1: loading, 2.1" in final

    def report(*options):
        return harness.run(harness.FIPS, "report", run.capture, *options)

    assert report("--scene", "1").stdout.startswith("fips: scene 1 of ")
    assert report("--start", "20").stdout.startswith("fips: part (frames 20-")
    for wanted, scene in ("1", run.report["scenes"][0]), ("main", main_scene(run)):
        alone = json.loads(report("--scene", wanted, "--format", "json").stdout)
        assert all(alone[key] == scene[key] for key in ("frames", "gpu_ms", "limit", "rows"))
        lines = report("--scene", wanted, "--format", "csv", "--per-frame").stdout.splitlines()
        assert len(lines) == 1 + scene["frames"]
    refusal = report("--scene", "boss")
    assert refusal.returncode == 2 and "no scene or mark 'boss'" in refusal.stderr


def test_notes_are_printed_once(play_default):
    run = play_default("gpu_bound", renderer="Mali-G610", options=("--interval", "0.1"))
    assert run.stderr.count("fips: frames") > 5
    assert run.stderr.count("a tiling GPU") == 1


def test_timing_never_stops(play_default):
    run = play_default("many_spans", frames=3000, query_cpu_ns=20_000)
    late = harness.run(harness.FIPS, "report", run.capture, "--start", "2500", "--format", "json")
    assert json.loads(late.stdout)["timed_frames"] >= 3


@pytest.mark.parametrize("scenario", ["heavy_tail", "periodic"])
def test_intervals_cover_the_truth(play_default, scenario):
    """Overlap is left out: it is an error of the method, not of sampling."""
    covered = []
    for seed in range(20):
        run = play_default(scenario, seed=seed, overlap_percent=0, query_cpu_ns=30_000)
        shares = truths.main_scene(run.truth).shares
        covered += [row["percent_low"] <= shares[label] <= row["percent_high"]
                    for label, row in labelled(main_scene(run)).items()]
    assert sum(covered) >= 0.9 * len(covered)
