"""--by draw gives one expensive draw its true share, whatever is drawn around it."""

import functools
import json

import pytest

import harness
from fake import truths

CRATE_VERTICES, MARBLE_VERTICES = 36, 2304
BY_DRAW = ("--by", "draw")


@pytest.fixture
def play(play):
    """In a context too old for pictures, which the fake driver could not draw."""
    return functools.partial(play, api="compat", version=21)


def read(*arguments):
    result = harness.run(harness.FIPS, *arguments, *BY_DRAW, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def assert_marble_found(run, vertices=MARBLE_VERTICES):
    rows = read("report", run.capture)["rows"]
    marble = next(row for row in rows if row.get("kind") == "single" and row["calls"] < 2)
    assert marble["vertices"] == vertices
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
    """It is no larger than the others, so only timing can find it."""
    run = play("objects", options=BY_DRAW, objects=100_000, crate_ns=500, call_ns=300, frames=250,
               marble_vertices=CRATE_VERTICES)
    assert len(assert_marble_found(run, CRATE_VERTICES)) < 800


def test_a_large_draw_has_its_row_from_the_start_where_rows_are_scarce(play):
    rows = assert_marble_found(play("objects", options=BY_DRAW, objects=2000, frames=60))
    assert rows[0]["calls"] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("method", harness.METHODS)
@pytest.mark.parametrize("settings", [
    {"place": 0}, {"place": 17}, {"place": 40}, {"place": 17, "percent": 20},
    {"place": 1, "copies": 2, "percent": 95}, {"place": 300, "copies": 400}], ids=str)
def test_among_identical_calls(play, method, settings):
    rows = assert_marble_found(play("copies", method, BY_DRAW, **settings), CRATE_VERTICES)
    marble, = (row for row in rows if row.get("objects"))
    assert marble["objects"] == f"copy {settings['place'] + 1}"
    assert marble["calls"] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("settings", [{"step": 7}, {"percent": 5}], ids=str)
def test_copies_keep_one_row_if_none_stands_out_for_long(play, settings):
    run = play("copies", options=BY_DRAW, **settings)
    row, = (row for row in read("report", run.capture)["rows"] if "kind" in row)
    assert row["calls"] == pytest.approx(41, abs=0.2) and row["percent"] > 95


def test_diff_names_the_draw_that_grew(play, tmp_path):
    before = play("objects", options=BY_DRAW).capture.rename(tmp_path / "before.jsonl")
    after = play("objects", options=BY_DRAW, percent=60).capture
    rows = read("diff", before, after)["rows"]
    assert not [row for row in rows if row["verdict"] in ("added", "removed")]
    slower, = (row for row in rows if row["verdict"] == "slower")
    assert f"{MARBLE_VERTICES} vertices" in slower["name"]
    assert slower["change_percent"] == pytest.approx(125, abs=10)
