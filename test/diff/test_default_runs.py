"""Captures made with no options, on a driver with the faults of real ones."""

import pytest

from diff.runs import labelled
from fake import scripted, truths
from harness import LIBFIPS, run


@pytest.fixture
def record(diff):
    def play(scenario="quarters", driver="blocking", **settings):
        diff.count += 1
        path = diff.folder / f"{diff.count}.jsonl"
        command = scripted.command(scenario, seed=diff.count,
                                   **{**truths.DRIVERS[driver], **settings})
        result = run(*command, env={"LD_PRELOAD": LIBFIPS, "FIPS_OUTPUT": path, "FIPS_QUIET": 1})
        assert result.returncode == 0, result.stderr
        return path
    return play


def test_error_rates_over_100_pairs(diff, record):
    """Each call's time varies by 10%."""
    def noisy(driver, **settings):
        return record(driver=driver, frames=500, **settings)

    alarms = catches = covered = 0
    for driver in "blocking", "spinning":
        before = noisy(driver)
        for _ in range(50):
            same, slower = noisy(driver), noisy(driver, slower_by=25)
            found = diff.compare(before, same)
            alarms += found["fails"] or found["verdict"] not in ("unchanged", "inconclusive")
            found = diff.compare(before, slower)
            catches += labelled(found, "m2")["fails"]
            covered += labelled(found, "m2")["low_percent"] <= 25 <= \
                labelled(found, "m2")["high_percent"]
            before = same
    print(f"{alarms} false alarms, {catches} catches, {covered} intervals hold the truth")
    assert alarms <= 2 and catches >= 90 and covered >= 90


@pytest.mark.parametrize("churn", ["numbered_group", "temporary_target"])
def test_a_name_that_changes_in_every_frame_hides_nothing(diff, record, churn):
    found = diff.compare(record(**{churn: 1}), record(slower_by=100, **{churn: 1}))
    assert labelled(found, "m2")["fails"]
    assert labelled(found, "m2")["change_percent"] == pytest.approx(100, abs=12)


@pytest.mark.parametrize("scenario", ["loading", "gpu_spike", "rare_draw", "heavy_tail", "vsync"])
def test_a_rerun_is_no_regression(diff, record, scenario):
    found = diff.compare(record(scenario), record(scenario), "--fail-stutter", 10)
    assert not found["fails"] and found["verdict"] in ("unchanged", "inconclusive")


def test_a_longer_loading_screen_changes_nothing(diff, record):
    paths = record("pause_then_play"), record("pause_then_play", menu_frames=40, pause_ns=9 * 10**9)
    found = diff.compare(*paths)
    assert (found["verdict"], found["before"]["scene"]) == ("unchanged", 2)
    assert found["frame"]["change_percent"] == pytest.approx(0, abs=2)
    assert [row["label"] for row in diff.compare(*paths, "--scene", 1)["rows"]] == ["menu"]
    assert diff.compare(*paths, "--scene", "all")["frame"]["change_percent"] > 30


def test_stutter_has_its_own_gate(diff, record):
    smooth, stuttering = record(frames=2000), record(frames=2000, hitch_ms=50)
    assert not diff.compare(smooth, stuttering)["stutter"]["fails"]
    found = diff.compare(smooth, stuttering, "--fail-stutter", 20)
    assert (found["verdict"], found["stutter"]["fails"]) == ("slower", True)
    assert found["after"]["hitches"] - found["before"]["hitches"] == pytest.approx(20, abs=8)
    assert found["after"]["low_1_percent_fps"] == pytest.approx(1000 / 55, rel=0.2)
    assert not diff.compare(stuttering, smooth, "--fail-stutter", 20)["fails"]


def test_shorter_usual_frames_are_no_stutter(diff, record):
    found = diff.compare(*(record(driver="exact", speed=speed, hitch_ms=80) for speed in (100, 30)),
                         "--fail-stutter", 20)
    assert (found["verdict"], found["gate"]) == ("faster", "passed")


def test_the_account_shows_a_regression_outside_the_gpu(diff, record):
    found = diff.compare(record(driver="exact", work_ms=10), record(driver="exact", work_ms=30))
    assert (found["verdict"], found["after"]["limit"]) == ("slower", "program")
    assert found["account"]["program"]["change_percent"] == pytest.approx(200, abs=5)


@pytest.mark.parametrize("by, name", [("group", "Frame 0"), ("pass", "Default framebuffer")])
def test_rows_by_another_key(diff, record, by, name):
    found = diff.compare(record(driver="exact"), record(driver="exact", slower_by=100), "--by", by)
    row = found["rows"][0]
    assert (row["name"], row["op"], row["matched_by"]) == (name, None, "name")
    assert row["after_ms"] - row["before_ms"] == pytest.approx(2, rel=0.02)
