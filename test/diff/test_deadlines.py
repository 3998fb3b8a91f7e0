"""Builds that are both held to a rate have equal frame times, whatever their work takes."""

import json

import pytest

import harness
from capture.paced import beat, capped, record


@pytest.fixture
def compare(tmp_path):
    def compared(before, after, *options):
        result = harness.run(harness.FIPS, "diff", record(tmp_path / "a.jsonl", before),
                             record(tmp_path / "b.jsonl", after), "--format", "json", *options)
        found = json.loads(result.stdout)
        assert (result.returncode, result.stderr) == (found["fails"], "")
        return found
    return compared


@pytest.mark.parametrize("before, after, verdict", [
    ({"program": 4}, {"program": 8}, "slower"), ({"program": 8}, {"program": 4}, "faster"),
    ({"worker": 10}, {"worker": 15}, "slower"), ({"program": 4}, {"program": 4}, "unchanged")])
def test_the_busy_time_is_compared(compare, before, after, verdict):
    found = compare(capped(300, **before), capped(300, seed=2, **after), "--fail-above", 10)
    assert found["frame"]["verdict"] == "unchanged"
    assert (found["verdict"], found["fails"]) == (verdict, verdict == "slower")
    assert found["busy"]["after_ms"] == pytest.approx(max(after.values()), rel=0.02)
    assert found["after"]["verdict"].startswith("Holds 60 fps (limiter) with ")


@pytest.mark.parametrize("every, gate", [(10, "failed"), (40, "inconclusive"), (1000, "passed")])
def test_the_gate_on_missed_frames(compare, every, gate):
    after = [beat(25) if number % every == every - 1 else keys
             for number, keys in enumerate(capped(600, seed=2))]
    found = compare(capped(600), after, "--fail-missed", 2)
    assert (found["gate"], found["missed"]["before_percent"]) == (gate, 0)
    assert found["missed"]["after_percent"] == pytest.approx(100 * (600 // every) / 600)


def test_a_build_that_has_lost_its_rate_is_held_to_the_other(compare):
    found = compare(capped(300), [beat(20)] * 300, "--fail-missed", 2)
    assert (found["gate"], found["missed"]["after_percent"]) == ("failed", 100)


def test_without_a_deadline_the_gate_asks_for_a_target(compare):
    runs = [beat(10)] * 300, [beat(20)] * 300
    assert "--target" in compare(*runs, "--fail-missed", 2)["doubt"]
    assert compare(*runs, "--fail-missed", 2, "--target", 60)["gate"] == "failed"


def test_a_thread_that_comes_to_fill_the_frame_is_no_gain(compare):
    assert compare(capped(300, worker=10), capped(300, worker=16.5))["verdict"] == "inconclusive"
