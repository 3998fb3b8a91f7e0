"""Deadlines, idle time and trends, in captures whose every figure is chosen."""

import csv
import json
import random

import pytest

import harness
from capture.paced import beat, capped, record

REFRESH_MS = 1000 / 60


@pytest.fixture
def report(tmp_path):
    def read(beats, *options, format="json"):
        result = harness.run(harness.FIPS, "report", record(tmp_path / "run.jsonl", beats),
                             "--format", format, *options)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout) if format == "json" else result.stdout
    return read


def pacing(kind, fps, missed, spare_ms):
    return {"kind": kind, "target_fps": pytest.approx(fps, rel=0.005),
            "missed_percent": pytest.approx(missed, abs=0.01),
            "spare_ms": pytest.approx(spare_ms, abs=0.2)}


@pytest.mark.parametrize("fps", [7, 24, 37, 60, 144, 500])
def test_a_limiter_at_any_rate(report, fps):
    found = report(capped(200, fps, program=0.8, gpu=0.1))
    assert found["pacing"] == pacing("limiter", fps, 0, 1000 / fps - 0.8)
    assert (found["limit"], found["idle_s"], found["limit_thread"]) == ("sleep", 0, None)


def test_a_fixed_sleep_is_no_limiter_even_at_a_usual_rate(report):
    rng = random.Random(1)
    found = report([beat(rng.uniform(3, 6.3), 12) for _ in range(3000)])
    assert (found["limit"], found["pacing"]["kind"]) == ("sleep", "none")
    assert found["findings"][0]["text"].startswith("Sleep outside GL takes 12.0 ms")


@pytest.mark.parametrize("every, cost_ms", [(2, 20), (5, 40), (12, 90), (40, 300)])
def test_experiments_do_not_move_the_deadline(report, every, cost_ms):
    """A limiter takes their cost out of its sleep, as far as that goes."""
    costs = [cost_ms * (number % every == 1) for number in range(200)]
    found = report([beat(45, max(55 - ms, 0), fips=ms) for ms in costs])
    assert found["pacing"] == pacing("limiter", 10, 0, 55)


def test_a_driver_thread_that_shares_its_core_is_still_the_limit(report):
    found = report([beat(0.3, driver=7.7, threads=[[1, 1300_000], [3, 6000_000]])] * 100)
    assert (found["limit"], found["limit_thread"]) == ("driver", "game:gdrv0")


@pytest.mark.parametrize("thread, wait, limit, name", [
    (3, {"display": 8}, "driver", "game:gdrv0"),
    (2, {"sleep": 8, "slept_in": "lock"}, "program", "worker")])
def test_a_thread_that_waits_for_a_core_is_neither_vsync_nor_a_limiter(
        report, thread, wait, limit, name):
    threads = [[1, 500_000], [thread, 8000_000, 0, 8000_000]]
    found = report([beat(0.5, driver=REFRESH_MS - 8.5, threads=threads, **wait)] * 100)
    assert (found["limit"], found["limit_thread"], found["pacing"]["kind"]) == (limit, name, "none")
    assert (found["threads"][0]["cpu_ms"], found["threads"][0]["queued_ms"]) == (8, 8)
    assert any(note.startswith("the machine is busy") for note in found["notes"])


def test_a_driver_thread_that_the_program_starves_is_not_the_limit(report):
    found = report([beat(7, driver=2, threads=[[1, 7000_000], [3, 2000_000, 0, 6500_000]])] * 100)
    assert found["limit"] == "program"


@pytest.mark.parametrize("fps, kind, display_ms",
                         [(73, "none", 0), (60, "vsync", REFRESH_MS - 10.5)])
def test_a_swap_may_wait_for_the_drivers_thread(report, fps, kind, display_ms):
    threads = [[1, 10_500_000], [3, 3700_000]]
    found = report([beat(10, driver=0.5, display=1000 / fps - 10.5, threads=threads)] * 100)
    assert found["pacing"]["kind"] == kind
    assert found["account"]["display_wait_ms"] == pytest.approx(display_ms, abs=0.01)


def test_work_that_sets_the_length_of_frames_rules_out_vsync(report):
    rng = random.Random(1)
    work = [10 + rng.uniform(-1, 1) for _ in range(2000)]
    found = report([beat(ms, display=1000 / 75 - 10, threads=[[1, round(ms * 1e6)], [3, 3700_000]])
                    for ms in work])
    assert (found["limit"], found["pacing"]["kind"]) == ("program", "none")


def test_the_render_threads_wait_for_a_core_is_no_sleep(report):
    threads = [[1, 13_000_000, 0, 3700_000], [3, 3700_000]]
    found = report([beat(13, REFRESH_MS - 13, threads=threads)] * 100)
    assert (found["limit"], found["pacing"]["kind"]) == ("program", "none")
    assert found["account"]["sleep_ms"] == pytest.approx(0, abs=0.01)


def test_a_starved_thread_does_not_hide_a_limiters_timer(report):
    threads = [[1, 4000_000], [2, 5000_000, 0, 4000_000]]
    found = report(capped(200, 110, program=4, threads=threads, slept_in="timer"))
    assert found["pacing"] == pacing("limiter", 110, 0, 1000 / 110 - 4)


def test_a_slightly_late_frame_has_missed(report):
    found = report([*capped(45), beat(19), *capped(45), beat(19), *capped(8)])
    assert found["pacing"] == pacing("limiter", 60, 2, REFRESH_MS - 2)
    assert found["verdict"] == "Holds 60 fps (limiter) with 14.7 ms to spare, but missed 2 frames."


def test_the_busiest_thread_sets_the_time_to_spare(report):
    found = report(capped(100, worker=9.8, gpu=5))
    assert found["pacing"]["spare_ms"] == pytest.approx(REFRESH_MS - 9.8, abs=0.1)
    assert [(it["name"], it["tid"], it["role"]) for it in found["threads"]] == [
        ("worker", 101, "program"), ("game", 100, "render")]


def test_film_on_a_60_hz_display(report):
    found = report([beat(display=(2 + number % 2) * REFRESH_MS - 2) for number in range(100)])
    assert found["pacing"] == pacing("vsync", 24, 0, 1000 / 24 - 2) and not found["hitches"]


@pytest.mark.parametrize("keys, limit, expected", [
    ({}, "gpu", pacing("vsync", 60, 100, REFRESH_MS - 20)),
    ({"swap_interval": 2}, "display", pacing("vsync", 30, 0, 2 * REFRESH_MS - 20))])
def test_half_of_a_monitors_rate(report, keys, limit, expected):
    found = report([beat(gpu_wait=18, display=2 * REFRESH_MS - 20, gpu=20, **keys)] * 100)
    assert (found["limit"], found["pacing"]) == (limit, expected)


def test_a_target_shows_dropped_pictures(report):
    beats = capped(50, 12, gpu=52)
    assert report(beats)["findings"][0]["text"].startswith("water takes 5")
    found = report(beats, "--target", 24)
    assert (found["limit"], found["pacing"]) == ("gpu", pacing("limiter", 24, 100, 1000 / 24 - 52))
    assert found["verdict"] == "Misses 24 fps in 100% of its frames, by 10.3 ms. GPU-bound."


def test_a_target_for_a_program_that_runs_flat_out(report):
    found = report([beat(10)] * 90 + [beat(20)] * 10, "--target", 60)
    assert found["limit"] == "program"
    assert found["pacing"] == pacing("none", 60, 10, REFRESH_MS - 10)


@pytest.mark.parametrize("slept_in, ms, is_idle", [
    ("events", 100, False), ("events", 300, True), ("unknown", 300, False), ("unknown", 700, True),
    ("timer", 700, False), ("timer", 1500, True), ("lock", 1500, False), ("disk", 9000, False)])
def test_a_gap_in_steady_play(report, slept_in, ms, is_idle):
    found = report([*capped(60), beat(sleep=REFRESH_MS - 2 + ms, slept_in=slept_in), *capped(60)])
    assert found["idle_s"] == pytest.approx(is_idle * ms / 1000, abs=0.001)
    assert [hitch["cause"] for hitch in found["hitches"]] == ([] if is_idle else ["sleep"])


def test_a_gap_in_which_another_thread_works_is_its_hitch(report):
    found = report([*capped(60), beat(sleep=900, worker=880, slept_in="lock"), *capped(60)])
    hitch, = found["hitches"]
    assert (found["idle_s"], hitch["thread"]) == (0, "worker")


@pytest.mark.parametrize("slept_in", ["events", "lock", "timer", "unknown"])
@pytest.mark.parametrize("seed", range(3))
def test_drawing_on_input(report, slept_in, seed):
    rng = random.Random(seed)
    gaps = [rng.uniform(400, 600) if key % 9 == 8 else rng.uniform(50, 120) for key in range(60)]
    found = report([beat(5, gap, slept_in=slept_in) for gap in gaps])
    assert (found["limit"], found["pacing"]["kind"], found["hitches"]) == ("sleep", "events", [])
    assert found["idle_s"] == pytest.approx(sum(gaps) / 1000) and found["frame_ms"]["max"] == 5


def test_an_event_loop_is_idle_beside_a_busy_thread(report):
    rng = random.Random(1)
    gaps = [rng.uniform(50, 500) for _ in range(40)]
    found = report([beat(5, gap, worker=gap, slept_in="events") for gap in gaps])
    assert (found["pacing"]["kind"], found["hitches"]) == ("events", [])


def test_job_threads_do_not_hide_a_limiter(report):
    found = report(capped(200, 110, program=4, worker=4.5, slept_in="lock"))
    assert found["pacing"] == pacing("limiter", 110, 0, 1000 / 110 - 4.5)


def test_a_target_is_not_taken_for_the_programs_own_rate(report):
    assert report(capped(100), "--target", 50)["verdict"].startswith("Meets 50 fps with 18.0 ms")


def test_a_stop_is_left_out_wherever_it_falls(report):
    beats = [beat(4)] * 50 + [beat(2, gpu_wait=3002, gpu=3001, slept_in="stopped")] + [beat(4)] * 50
    found = report(beats)
    assert (found["stopped_s"], found["frame_ms"]["max"], found["hitches"]) == (3, 4, [])
    assert found["gpu_ms"] == pytest.approx(1)
    assert "Left out: 3.00 s stopped" in report(beats, format="text")
    line = list(csv.DictReader(report(beats, "--per-frame", format="csv").splitlines()))[51]
    assert (float(line["frame_ms"]), float(line["stopped_ms"])) == (4, 3000)


def test_a_slope_is_measured(report):
    beats, ms = [], 0
    while ms < 5000:
        beats.append(beat(5 + 2 * ms / 1000))
        ms += 5 + 2 * ms / 1000
    trend, = report(beats)["trends"]
    assert trend["what"] == "frame_ms" and trend["per_second"] == pytest.approx(2, rel=0.05)
    assert trend["text"].endswith("in the program's own code.")


@pytest.mark.parametrize("seed", range(5))
def test_noise_and_steps_are_no_trend(report, seed):
    rng = random.Random(seed)
    assert not report([beat(rng.uniform(2, 20)) for _ in range(400)])["trends"]
    step = rng.randrange(50, 350)
    assert not report([beat(8 if number < step else 16) for number in range(400)])["trends"]


@pytest.mark.parametrize("megabytes, per_second", [
    (lambda seconds: 3 * seconds, 3), (lambda seconds: 8 * int(seconds), 8),
    (lambda seconds: 3 * max(seconds - 4, 0), 3), (lambda seconds: 3 * min(seconds, 9), None),
    (lambda seconds: 50 * (seconds > 4), None), (lambda seconds: 9 * (seconds % 3), None)],
    ids=["leak", "in steps", "late", "cache", "level", "collected"])
def test_growing_memory(report, megabytes, per_second):
    beats = capped(600)
    for number, keys in enumerate(beats):
        live = int(megabytes((number + 1) / 60) * 2**20)
        keys["memory"] = keys["memory_peak"] = [0, 0, 0, live, 0, live]
    assert [trend["per_second"] / 2**20 for trend in report(beats)["trends"]] == (
        [pytest.approx(per_second, rel=0.05)] if per_second else [])
