"""The scenarios of truths.py are what they claim to be."""

import pytest

from fake import truths
from fake.scripted import exactly, run_bare

THREE_TO_ONE = {"a": 75, "b": 25}


@pytest.mark.parametrize("driver", truths.DRIVERS)
@pytest.mark.parametrize("scenario, limit", truths.LIMITS.items())
def test_account_adds_up_and_names_the_limit(scenario, limit, driver):
    truth = run_bare(scenario, seed=1, frames=200, log_frames=1, **truths.DRIVERS[driver])
    for times in (truth.facts, *truth.frames):
        assert sum(times[f"{part}_ns"] for part in truths.PARTS) == times["wall_ns"]
    run, main = truths.whole_run(truth), truths.main_scene(truth)
    assert sum(scene.frames for scene in truths.scenes(truth)) == run.frames == len(truth.frames)
    assert run.gpu_ms <= run.frame_ms
    assert sum(main.shares.values()) == exactly(100)
    assert (main.frames, main.limit) == (200, limit)


@pytest.mark.parametrize("scenario, shares", {
    "two_windows": {"scene": 90, "panel": 10},
    "new_context": {"a": 66.7, "b": 33.3},
    "one_in_four": {"a": 50, "b": 50},
    "rare_draw": {"rare": 37, "a": 47.25, "b": 15.75},
    "many_spans": {f"m{cost}": 100 * cost / 36 for cost in range(1, 9)},
    "periodic": {"a": 50, "b": 25, "c": 25},
    **dict.fromkeys(["loading", "pause_then_play", "numbered_group", "temporary_target",
                     "gpu_bound", "cpu_bound", "driver_bound", "vsync", "uncapped"], THREE_TO_ONE),
}.items())
def test_shares(scenario, shares):
    assert truths.main_scene(run_bare(scenario)).shares == pytest.approx(shares, abs=0.05)


@pytest.mark.parametrize("scenario, fps", [
    ("two_windows", 238), ("limiter", 50), ("vsync", 60), ("uncapped", 300),
    ("goes_offscreen", 122)])
def test_frame_rate(scenario, fps):
    assert truths.main_scene(run_bare(scenario)).fps == pytest.approx(fps, rel=0.01)


@pytest.mark.parametrize("scenario", ["gpu_spike", "upload_waits", "blit_waits"])
def test_long_frames_wait_for_the_gpu(scenario):
    frames = run_bare(scenario, log_frames=1).frames
    long = {number: frame for number, frame in enumerate(frames) if frame["ns"] > 10_000_000}
    assert list(long) == list(range(50, 600, 100))
    assert all(frame["gpu_wait_ns"] > 0.95 * frame["ns"] for frame in long.values())


@pytest.mark.parametrize("scenario, first", [
    ("loading", ("loading", 10, "driver")), ("pause_then_play", ("menu", 8, "sleep")),
    ("goes_offscreen", ("splash", 3, "gpu"))])
def test_scene_before_play(scenario, first):
    before, play = truths.scenes(run_bare(scenario))
    assert (before.name, before.frames, before.limit) == first
    assert play.start == before.end


@pytest.mark.parametrize("scenario", ["rare_draw", "dynamic_resolution", "heavy_tail", "periodic"])
def test_seed_decides_the_frames(scenario):
    first, again, other = (run_bare(scenario, seed=seed, frames=100, log_frames=1).frames
                           for seed in (1, 1, 2))
    assert first == again != other
