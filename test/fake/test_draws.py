"""--by draw gives one dear draw its true share, whatever is drawn around it."""

import functools
import json

import pytest

import harness
from fake import truths

MARBLE_VERTICES = 2304
BY_DRAW = ("--by", "draw")


@pytest.fixture
def play(play):
    """In a context too old for pictures, which the fake driver could not draw."""
    return functools.partial(play, api="compat", version=21)


def read(*arguments):
    result = harness.run(harness.FIPS, *arguments, *BY_DRAW, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def assert_marble_found(run):
    rows = read("report", run.capture)["rows"]
    marble = next(row for row in rows if row.get("kind") == "single" and row["calls"] < 2)
    assert marble["vertices"] == MARBLE_VERTICES
    assert marble["percent"] == pytest.approx(
        100 * run.truth.facts["marble_ns"] / run.truth.total("gpu_ns"), abs=6)
    assert sum(run.total(row, "calls") for row in rows if "kind" in row) == pytest.approx(
        sum(account["calls"] for account in run.truth.accounts if account["program"]))
    return rows


@pytest.mark.parametrize("method", harness.METHODS)
@pytest.mark.parametrize("settings", [{}, {"percent": 10}, {"alternate": 1}], ids=str)
def test_among_200_under_culling(play, method, settings):
    driver = truths.DRIVERS["blocking" if method == "timestamp" else "exact"]
    assert_marble_found(play("objects", method, BY_DRAW, seed=1, **driver, **settings))


def test_among_streamed_draws(play):
    rows = assert_marble_found(play("objects", options=BY_DRAW, stream=1))
    assert len(rows) < 10


def test_among_100000(play):
    run = play("objects", options=BY_DRAW, objects=100_000, crate_ns=500, call_ns=300, frames=100)
    assert len(assert_marble_found(run)) < 800


def test_diff_names_the_draw_that_grew(play, tmp_path):
    before = play("objects", options=BY_DRAW).capture.rename(tmp_path / "before.jsonl")
    after = play("objects", options=BY_DRAW, percent=60).capture
    rows = read("diff", before, after)["rows"]
    assert not [row for row in rows if row["verdict"] in ("added", "removed")]
    slower, = (row for row in rows if row["verdict"] == "slower")
    assert f"{MARBLE_VERTICES} vertices" in slower["name"]
    assert slower["change_percent"] == pytest.approx(125, abs=10)
