"""Memory stays bounded however much a program does, and the report says what that cost."""

import json
import re
import signal

import pytest

import harness
from fake.scripted import EVERY_FRAME, Truth, command, each_query_method

MOST_GROWTH_KB = 32 * 1024
MOST_ROWS = 16_384
MOST_QUERIES = 65_536


def assert_bounded(truth):
    # Sanitizer builds give no figure.
    assert truth.facts.get("growth_kb", 0) < MOST_GROWTH_KB


def assert_nothing_lost(run):
    rows = run.gpu_rows()
    assert round(sum(run.total(row, "calls") for row in rows)) == run.truth.total("calls")
    assert sum(run.total_ns(row, "gpu_ms") for row in rows) == run.truth.total("gpu_ns")


def test_a_million_frames():
    """With no capture, which would rightly grow."""
    result = harness.run(harness.FIPS, *EVERY_FRAME, *command("many_frames", count=1_000_000))
    assert result.returncode == 0, result.stderr
    truth = Truth.parse(result.stdout)
    assert_bounded(truth)
    assert truth.facts["queries_held"] < 1000
    # Scripted frames take no real time, so the launcher may fall behind them.
    reported, = re.findall(r"^  (\d+) frames ", result.stderr, re.MULTILINE)
    lost = sum(map(int, re.findall(r"this report lacks (\d+) frames", result.stderr)))
    assert int(reported) + lost in (1_000_001, 1_000_002), "the exit record may be lost"


def test_a_hundred_thousand_programs(play):
    run = play("many_programs", count=100_000)
    assert_bounded(run.truth)
    assert_nothing_lost(run)
    rows = len(run.gpu_rows())
    assert rows <= MOST_ROWS + 1
    assert run.report["merged_programs"] == 100_000 - (rows - 1)
    assert run.report["notes"]


@pytest.mark.parametrize("way, label", [("relink", None), ("recreate", None), ("label", "wood")])
def test_one_program_linked_again_and_again_keeps_its_row(play, way, label):
    run = play("same_program", way=way, count=20_000)
    assert_bounded(run.truth)
    assert run.report["merged_programs"] == 0
    assert {row["label"]: round(run.total(row, "calls")) for row in run.rows(op="shader")} == {
        label: 20_000, "stone": 1}


def test_one_framebuffer_made_again_and_again_leaves_rows_for_others(play):
    run = play("same_target", api="compat", count=5000)
    report = harness.run(harness.FIPS, "report", run.capture, "--by", "pass", "--format", "json")
    widths = [row.get("width") for row in json.loads(report.stdout)["rows"]]
    assert widths.count(64) == 256 and widths.count(32) == 1
    assert run.report["notes"]


def test_ten_thousand_contexts(play):
    run = play("many_contexts", count=10_000)
    assert_bounded(run.truth)
    run.assert_all_measured()
    assert run.report["merged_programs"] == 0


@each_query_method
def test_a_million_draws_in_one_frame(play, method):
    run = play("many_draws", method, count=1_000_000)
    assert_bounded(run.truth)
    run.assert_exact()
    assert run.truth.facts["queries_held"] <= MOST_QUERIES
    assert 1_000_000 - MOST_QUERIES <= run.report["dropped_spans"] < 1_000_000
    assert run.report["notes"]


def test_a_million_draws_under_serial(play):
    run = play("many_draws", "serial", count=1_000_000)
    assert_bounded(run.truth)
    run.assert_all_measured()


@pytest.mark.parametrize("frame_ms", [0.1, 1, 9, 16])
@pytest.mark.parametrize("frames", [200, 1023])
def test_a_kill_loses_under_100_ms_of_frames(tmp_path, frame_ms, frames):
    killed = command("killed", frames=frames, frame_ns=round(frame_ms * 1e6))
    run = harness.profile(tmp_path / "capture.jsonl", *killed, options=(), status=-signal.SIGKILL)
    in_flight = 2
    told = int(re.search(r"\n  (\d+) frames", run.stderr)[1])
    for kept in told, run.report["frames"]:
        assert frames - in_flight - (60 / frame_ms if frames > 256 else 0) <= kept <= frames
