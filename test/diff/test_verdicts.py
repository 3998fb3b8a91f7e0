"""Intervals, drift and the gate, on seeded runs with a known truth."""

from pathlib import Path

import pytest

from capture import synthetic
from diff.runs import SCENE, Shader, changed, records, row_of
from harness import FIPS, run

SLOWER = changed(SCENE, 1, ms=2.5 * 1.25)
GODOT = [Path(__file__).with_name(f"godot-{side}.jsonl.gz") for side in ("before", "after")]
MIRRORED = {"slower": "faster", "faster": "slower", "added": "removed", "removed": "added"}


def assert_mirrored(there, back):
    def figures(found):
        return [found["gpu"], found["gpu_net"], found["frame"], found["stutter"], *found["rows"]]

    assert back["verdict"] == MIRRORED.get(there["verdict"], there["verdict"])
    for one, other in zip(figures(there), figures(back), strict=True):
        assert other["verdict"] == MIRRORED.get(one["verdict"], one["verdict"])
        for key, opposite in ("change_percent",) * 2, ("low_percent", "high_percent"):
            if (one[key], other[opposite]) != (None, None):
                assert (100 + one[key]) * (100 + other[opposite]) == pytest.approx(1e4, rel=1e-4)


def test_a_real_optimisation_is_faster_and_its_mirror_slower(diff):
    """Godot on llvmpipe, from 71 ms a frame to 21, with most shaders unedited."""
    found, back = diff.compare(*GODOT), diff.compare(*reversed(GODOT))
    assert (found["verdict"], found["fails"], back["fails"]) == ("faster", False, True)
    assert row_of(found, 10)["change_percent"] == pytest.approx(-51, abs=5)
    assert found["gpu"]["verdict"] == "faster"
    assert found["after"]["counters_per_frame"]["draw_calls"] == pytest.approx(908, abs=0.1)
    assert "  283k  11.7k  -95.9%" in run(FIPS, "diff", *GODOT).stdout
    assert_mirrored(found, back)


@pytest.mark.parametrize("others", [0.7, 0.4, 0.1])
def test_drift_never_reverses_a_large_change(diff, others):
    paths = diff.record(SCENE), diff.record(changed(SCENE, 1, ms=2.5 * 0.7 / others), speed=others)
    found = diff.compare(*paths)
    assert row_of(found, 2)["change_percent"] < 0 and row_of(found, 2)["verdict"] != "slower"
    assert found["verdict"] != "slower" and not found["fails"]
    assert_mirrored(found, diff.compare(*reversed(paths)))


@pytest.mark.parametrize("machine", [{"wander": 0.1}, {"wander": 0.1, "one_in": 10}], ids=str)
def test_a_machine_that_wanders_hides_nothing(diff, machine):
    before = diff.record(SCENE, **machine)
    for speed in 0.9, 1.1:
        assert diff.compare(before, diff.record(SLOWER, speed=speed, **machine))["fails"]
        assert not diff.compare(before, diff.record(SCENE, speed=speed, **machine))["fails"]


def test_stalls_are_no_regression(diff):
    assert not any(diff(SCENE, SCENE, stalls=0.3)["fails"] for _ in range(5))


def test_drift_is_reported_apart(diff):
    found = diff.compare(diff.record(SCENE, swing=0.1), diff.record(SLOWER, speed=0.85, swing=0.1))
    assert found["drift"]["change_percent"] == pytest.approx(-15, abs=1)
    assert found["gpu"]["change_percent"] == pytest.approx(-9.7, abs=1)
    assert found["gpu_net"]["change_percent"] == pytest.approx(6.25, abs=1)
    row = found["rows"][0]
    assert (row["change_percent"], row["net"]["change_percent"]) == pytest.approx((6.25, 25), abs=1)
    assert [row["verdict"] for row in found["rows"]] == ["slower"] + ["inconclusive"] * 3
    assert row["fails"]


def test_intervals_hold_when_neighbouring_frames_are_alike(diff):
    paths = [diff.record(changed(SCENE, 0, hash=9 + i), own_wander=0.15) for i in range(41)]
    rows = [row_of(diff.compare(*pair), 1) for pair in zip(paths, paths[1:])]
    assert sum(not row["low_percent"] <= 0 <= row["high_percent"] for row in rows) <= 2


def test_fewer_timed_frames_widen_the_interval(diff):
    dense, sparse = (row_of(diff(SCENE, SCENE, noise=0.2, one_in=n), 1) for n in (1, 30))
    assert sparse["high_percent"] - sparse["low_percent"] > \
        2 * (dense["high_percent"] - dense["low_percent"])


@pytest.mark.parametrize("after, verdict, fails", [
    (SCENE, "unchanged", False),
    (changed(SCENE, 1, ms=1.5), "faster", False),
    (changed(SCENE, 1, ms=2.5 * 1.12), "slower", False),
    (changed(SCENE, 1, ms=5, calls=2), "slower", True),
    (changed(SCENE, 1, ms=lambda frame: 2.5 if frame % 4 else 10), "slower", True),
    (changed(changed(SCENE, 1, ms=3.5, hash=9), 2, ms=1.5, hash=8), "mixed", True),
    (changed(changed(SCENE, 1, ms=3.5, hash=9), 2, ms=0.1, hash=8), "faster", False),
    ([*SCENE, Shader(5, 5)], "slower", True),
    (SCENE[:3], "faster", False),
], ids=["same", "cheaper", "not surely above", "more calls", "every fourth frame", "mixed",
        "work moved at a gain", "added", "removed"])
def test_verdict(diff, after, verdict, fails):
    found = diff(SCENE, after)
    assert (found["verdict"], found["fails"]) == (verdict, fails)


@pytest.mark.parametrize("factors, fails", [
    ((0.95, 1.25, 0.96, 1.03), True), ((1, 1, 0.8, 0.8), False)], ids=["lone", "two against two"])
def test_a_row_changed_by_a_uniform_does_not_hide_among_few_voters(diff, factors, fails):
    after = [Shader(shader.number, shader.hash, shader.ms * factor)
             for shader, factor in zip(SCENE, factors)]
    assert diff(SCENE, after)["fails"] == fails


def test_a_tiny_row_does_not_fail_the_gate(diff):
    found = diff([*SCENE, Shader(5, 5, 0.05)], [*SCENE, Shader(5, 5, 0.15)])
    assert (row_of(found, 5)["verdict"], found["verdict"], found["fails"]) == \
        ("slower", "unchanged", False)


def test_a_dominant_row_is_not_taken_for_the_drift(diff):
    found = diff(changed(SCENE, 0, ms=15), changed(SCENE, 0, ms=20), swing=0.1)
    assert row_of(found, 1)["fails"] and abs(found["drift"]["change_percent"]) < 1


@pytest.mark.parametrize("speed, verdict", [(1, "slower"), (1.15, "inconclusive")])
def test_of_two_rows_only_one_that_stands_still_shows_the_drift(diff, speed, verdict):
    found = diff.compare(diff.record(SCENE[:2], swing=0.15),
                         diff.record(SLOWER[:2], speed=speed, swing=0.15))
    assert found["verdict"] == verdict


@pytest.mark.parametrize("captures, speed, verdict", [
    (1, 1.3, "inconclusive"), (1, 3, "slower"), (4, 1.3, "slower")])
def test_on_a_noisy_machine_a_change_to_all_needs_size_or_captures(diff, captures, speed, verdict):
    found = diff.compare(*(diff.record(SCENE, swing=0.1) for _ in range(captures)), "--vs",
                         *(diff.record(SCENE, speed=speed, swing=0.1) for _ in range(captures)))
    assert (found["verdict"], found["fails"]) == (verdict, verdict == "slower")


def test_captures_that_disagree_widen_the_interval(diff):
    before, after = ([diff.record(changed(SCENE, 1, ms=ms)) for ms in side]
                     for side in ((2, 3, 2.5), (2.2, 4, 3.2)))
    assert row_of(diff.compare(*before, "--vs", *after), 2)["verdict"] == "inconclusive"


def test_two_timed_frames_decide_nothing(diff):
    found = diff(SCENE, changed(SCENE, 1, ms=10), frames=3)
    assert (found["verdict"], row_of(found, 2)["high_percent"]) == ("inconclusive", None)


def test_an_unmeasured_row_is_not_zero(diff):
    found = diff(SCENE, changed(SCENE, 1, ms=None))
    assert (row_of(found, 2)["verdict"], row_of(found, 2)["after_ms"]) == ("unmeasured", None)
    assert found["gpu"]["change_percent"] == pytest.approx(0, abs=1)


@pytest.mark.parametrize("after, options, gate", [
    (SCENE, {}, "passed"), (changed(SCENE, 1, ms=None), {}, "inconclusive"),
    ([*SCENE, Shader(5, 5, None)], {}, "inconclusive"),
    (SCENE, {"speed": 1.25, "swing": 0.15}, "inconclusive"),
    (changed(SCENE, 1, ms=2.5 * 1.12), {}, "inconclusive"), (SCENE, {"frames": 3}, "inconclusive")],
    ids=["same", "never timed", "new and never timed", "all slower", "near the limit", "short"])
def test_a_gate_says_when_it_could_not_judge(diff, after, options, gate):
    paths = diff.record(SCENE), diff.record(after, **options)
    found, strict = diff.compare(*paths), diff.compare(*paths, "--fail-inconclusive")
    assert (found["gate"], found["fails"], strict["fails"]) == (gate, False, gate != "passed")
    text = run(FIPS, "diff", *paths, "--fail-above", 10).stdout
    assert ("\nnot judged: " in text) == (gate != "passed") and " 0.000 " not in text


def test_scenes_that_last_alike_are_paired_by_their_place(diff):
    def benchmark(lengths):
        first, second = ([record for record in records(SCENE, frames=sum(lengths))
                          if record["type"] != "frame" or (record["number"] < lengths[0]) == early]
                         for early in (True, False))
        mark = {"type": "mark", "stream": 1, "frame": lengths[0], "text": "boss"}
        return synthetic.write(diff.folder / f"{lengths[0]}.jsonl", [
            *first, mark, *(record for record in second if record["type"] == "frame")])

    paths = benchmark((105, 100)), benchmark((100, 120))
    found = diff.compare(*paths)
    assert (found["before"]["frames"], found["after"]["frames"]) == (100, 120)
    assert "only the main scenes" in found["warnings"][0]
    assert diff.compare(*paths, "--scene", "boss")["after"]["scene"] == 2


def test_start_up_is_left_out(diff):
    loading = records(changed(SCENE, 1, ms=500), frames=9)
    running = [record for record in records(changed(SCENE, 1, ms=lambda n: 2.5 if n else 900))
               if record["type"] == "frame"]
    after = synthetic.write(diff.folder / "after.jsonl",
                            [*loading, {"type": "fold", "stream": 1, "keep": True}, *running])
    assert row_of(diff.compare(diff.record(SCENE), after), 2)["after_ms"] == \
        pytest.approx(2.5, rel=0.01)


def test_a_range_of_frames(diff):
    paths = diff.record(SCENE), diff.record(changed(SCENE, 1, ms=lambda n: 2.5 if n < 200 else 5))
    assert diff.compare(*paths, "--end", 200)["verdict"] == "unchanged"
    assert diff.compare(*paths, "--start", 200)["fails"]


@pytest.mark.parametrize("options, warning", [
    ({"renderer": "Other GPU"}, "renderers differ: Test GPU and Other GPU"),
    ({"method": "serial"}, "methods differ: elapsed and serial"),
    ({"frames": 100}, "differ in length"), ({"one_in": 50}, "under 20 timed frames")])
def test_warning(diff, options, warning):
    [given] = diff.compare(diff.record(SCENE), diff.record(SCENE, **options))["warnings"]
    assert warning in given
