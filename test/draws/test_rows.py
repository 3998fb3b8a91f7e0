"""What --by draw makes a row of on Mesa, and what each format says of it."""

import csv
import json
import re

import pytest

import harness

ENVIRONMENT = {**harness.DRIVERS["llvmpipe"], "EGL_PLATFORM": "surfaceless"}
FRAMES = 40


def output(*arguments):
    result = harness.run(harness.FIPS, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def draws_in(capture):
    report = json.loads(output("report", capture, "--by", "draw", "--format", "json"))
    return [row for row in report["rows"] if "kind" in row]


def record(capture, case, *options, frames=FRAMES):
    return harness.profile(capture, harness.need_built("draws/objects"), case, frames,
                           options=("--by", "draw", *options), env=ENVIRONMENT)


@pytest.fixture
def draws(tmp_path):
    return lambda *arguments, **options: draws_in(
        record(tmp_path / "capture.jsonl", *arguments, **options).capture)


@pytest.fixture(scope="module")
def statue(tmp_path_factory):
    capture = tmp_path_factory.mktemp("statue") / "capture.jsonl"
    return record(capture, "labelled", "--timeline", "--sample", "1")


@pytest.mark.parametrize("case, rows, marble", [
    ("own_arrays", 201, "vertex array 138; buffer 138 (384 B)"),
    ("own_buffers", 201, "buffer 138 (384 B)"),
    ("client_arrays", 201, "48 vertices"),
    ("base_vertices", 201, "base vertex 6576"),
    ("own_textures", 201, "(16x16 RGBA)"),
    ("instanced", 2, "6 vertices x 8")])
def test_the_marble_comes_first(draws, case, rows, marble):
    found = draws(case, "--sample", "1", frames=16)
    assert len(found) == rows
    assert marble in f"{found[0]['name']} {found[0]['objects']}"
    assert found[0]["calls"] == 1


def test_a_uniform_that_makes_one_copy_expensive_gets_it_a_row(draws):
    rows = draws("own_uniforms", "--sample", "1")
    marble, = (row for row in rows if row["objects"].endswith("; effort = 127"))
    assert 0.5 < marble["calls"] <= 1 and len(rows) <= 5
    assert sum(row["calls"] for row in rows) == pytest.approx(141, abs=2)


@pytest.mark.parametrize("case, difference", [
    ("first_panel", "effort = 127"), ("middle_panel", "effort = 127"),
    ("last_panel", "effort = 127"), ("wandering_panel", "effort = 127"),
    ("large_panel", "copy 21")])
def test_an_expensive_copy_has_its_row_from_the_first_frames(draws, case, difference):
    first, *others = draws(case, "--sample", "1", frames=60)
    assert difference in first["objects"] and first["calls"] == pytest.approx(1, abs=0.1)
    assert first["calls"] + sum(row["calls"] for row in others) == pytest.approx(41)


def test_each_kind_of_call_is_one_row_and_says_so(draws):
    assert sorted((row["name"].split()[0], row["kind"], row["calls"], row["vertices"] or 0,
                   row["instances"] or 0, row["first"] or 0) for row in draws("every_kind")) == [
        ("Display", "list", 1, 0, 0, 0),
        ("Draw", "single", 1, 3, 5, 3),
        ("Draw", "single", 2, 9, 1, 6),
        ("Immediate", "immediate", 1, 0, 0, 0),
        ("Indirect", "indirect", 1, 0, 0, 0),
        ("Multi-draw", "multi", 1, 21, 1, 0)]


def test_fixed_function_lists_the_textures_that_are_enabled(draws):
    assert sorted(re.findall(r"\((\d+)x", row["objects"]) for row in draws("fixed_function")) == [
        ["16"], ["8"]]


def test_streamed_offsets_make_no_rows(draws):
    """A busy machine can make a copy an outlier, with a row of its own."""
    found = sorted(draws("streamed", frames=200), key=lambda row: row["calls"])
    rows = {row["vertices"]: row for row in found}
    assert sum(row["calls"] for row in found) == pytest.approx(21)
    assert set(rows) == {96, 12, 6, None} and len(found) < 24
    assert rows[96]["changing"] is None and rows[96]["calls"] == 1
    for count in 6, 12:
        assert rows[count]["changing"] == "offsets"
        assert sum(row["calls"] for row in found if row["vertices"] == count) > 9.5
        assert rows[count]["name"].startswith("Streamed draw")


OBJECTS = ('vertex array 1 "<b>statue</b>"', "buffer 1 (96 B)", 'indices 2 "faces" (3 B)',
           'texture 3 "moss" (16x16 RGBA)')


def test_a_row_names_its_objects(statue):
    row, = draws_in(statue.capture)
    assert (row["label"], row["shader"]) == ("<b>statue</b>", "Shader program 1")
    assert row["target"] == "Framebuffer 1 (128x128)" and row["objects"] == "; ".join(OBJECTS)
    text = output("report", statue.capture, "--by", "draw")
    assert all(item in text for item in OBJECTS)


def test_other_keys_give_the_same_total(statue):
    row, = draws_in(statue.capture)
    assert statue.row(op="shader")["gpu_ms"] == pytest.approx(row["gpu_ms"])


def test_csv_and_folded_stacks(statue):
    lines = csv.DictReader(output("report", statue.capture, "--by", "draw", "--format",
                                  "csv").splitlines())
    row, = (line for line in lines if line["kind"])
    assert (row["vertices"], row["instances"]) == ("3", "1") and OBJECTS[3] in row["draw"]
    assert f"Shader program 1;{row['name']} (<b>statue</b>) " in output(
        "report", statue.capture, "--by", "draw", "--format", "folded")


def test_the_trace_has_a_span_for_each_draw(statue):
    events = json.loads(output("report", statue.capture, "--format", "trace"))["traceEvents"]
    spans = [event for event in events if OBJECTS[3] in event.get("args", {}).get("draw", "")]
    assert len(spans) == 2 * FRAMES  # on the thread and on the GPU
    assert all(span["name"].endswith("3 vertices (<b>statue</b>)") for span in spans)


def test_a_capture_without_draws_says_how_to_get_them(profile):
    run = profile(harness.need_built("draws/objects"), "labelled", env=ENVIRONMENT)
    assert "record with fips --by draw" in output("report", run.capture, "--by", "draw")
    assert not draws_in(run.capture)
