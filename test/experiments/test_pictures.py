"""Pictures of what a row draws, against the known rectangles of marked.c."""

import base64

import pytest

import harness
from experiments.runs import QUICK, append_damaged, page_data, record_about, records, run_unnoticed

WIDTH, HEIGHT = 128, 96
SAMPLES_PASSED, PRIMITIVES_GENERATED, VERTICES_SUBMITTED = 0x8914, 0x8C87, 0x82EE
ANY_SAMPLES_PASSED = 0x8C2F


def rectangle(left, bottom, right, top):
    return {(x, y) for x in range(left, right) for y in range(bottom, top)}


# What the walls, the stencil, the shader's discard and the scissor leave of each draw.
FIRST = (rectangle(16, 16, 64, 96) - rectangle(0, 0, 32, 96) - rectangle(0, 80, 128, 96)
         - rectangle(40, 0, 48, 96))
SECOND = rectangle(80, 0, 128, 32) - rectangle(96, 0, 112, 96) - rectangle(120, 0, 128, 96)


def marked(picture):
    assert (picture["width"], picture["height"]) == (WIDTH, HEIGHT)
    assert set(picture["marks"]) <= {"A", "/"}
    pixels = {(i % WIDTH, HEIGHT - 1 - i // WIDTH)
              for i, digit in enumerate(picture["marks"]) if digit != "A"}
    assert picture.get("pixels", 0) == len(pixels)
    return pixels


def colour_at(picture, x, y):
    return list(base64.b64decode(picture["rgb"])[3 * ((HEIGHT - 1 - y) * WIDTH + x):][:3])


@pytest.fixture
def run(profile):
    def run(words, options=("--why",), env=None):
        return run_unnoticed(profile, "marked", words, (*options, *QUICK), env)
    return run


@pytest.mark.parametrize("words, driver", [
    ("core planes", "llvmpipe"), ("compat names", "llvmpipe"), ("gles planes", "llvmpipe"),
    ("gles names", "llvmpipe"), ("core float samples=4", "llvmpipe"),
    ("core condition=1", "llvmpipe"), (f"core condition=1 query={SAMPLES_PASSED}", "zink"),
    (f"compat query={SAMPLES_PASSED}", "llvmpipe"),
    (f"gles query={ANY_SAMPLES_PASSED}", "llvmpipe"),
])
def test_the_marks_are_the_pixels_that_pass_every_test(run, words, driver):
    picture = record_about(run(words, env=harness.DRIVERS[driver]).capture, "picture", "subject")
    assert marked(picture) == FIRST | SECOND
    assert (picture["draws"], picture["repeats"]) == (2, 2) and "refusal" not in picture
    # With "names", the picture is taken when the program first asks for our framebuffer's name.
    half, quarter = (180, 128) if "float" in words else (128, 64)  # floats get a gamma of 2
    assert colour_at(picture, 8, 8) == pytest.approx([half, 0, quarter], abs=1)
    assert colour_at(picture, 50, 20) == pytest.approx([0, quarter, half], abs=1)


def test_a_window_under_timer_queries(run, x11):
    capture = run("glx planes", ("--why", "--method", "timestamp"), x11).capture
    assert marked(record_about(capture, "picture", "subject")) == FIRST | SECOND


def test_a_depth_only_pass_has_its_marks_on_the_depths(run):
    picture = record_about(run("core no_colour").capture, "picture", "subject")
    assert marked(picture) == FIRST | SECOND and len(set(colour_at(picture, 8, 8))) == 1


def test_a_draw_that_its_condition_drops_marks_nothing(run):
    assert marked(record_about(run("core condition=0 second").capture, "picture",
                               "subject")) == FIRST


def test_a_draw_after_another_in_a_query_is_left_out(run):
    capture = run(f"core query={SAMPLES_PASSED} second late").capture
    picture = record_about(capture, "picture", "subject")
    assert marked(picture) == FIRST
    assert (picture["draws"], picture["repeats"], picture["refusal"]) == (2, 1, "query")


@pytest.mark.parametrize("words", ["gles storage", "core atomic"])
def test_a_draw_that_stores_is_marked_on_copies(run, words):
    picture = record_about(run(words).capture, "picture", "subject")
    assert "refusal" not in picture and marked(picture)


@pytest.mark.parametrize("words, refusal", [
    ("core image", "images"), ("core feedback", "transform_feedback"),
    ("compat list", "display_list"), ("gles planes msaa", "target"),
    ("compat stage_program", "stage_programs"), ("core image block", "images"),
    (f"core query={PRIMITIVES_GENERATED}", "query"), (f"core query={VERTICES_SUBMITTED}", "query"),
])
def test_draws_that_would_leave_a_trace_are_refused_by_name(run, words, refusal):
    picture = record_about(run(words).capture, "picture", "subject")
    assert picture["refusal"] == refusal and "marks" not in picture


def test_a_repeat_is_in_no_row_and_is_the_cost_of_fips(run):
    capture = run("core", ("--why", "--sample", 1)).capture
    picture = record_about(capture, "picture", "subject")
    frames = records(capture, "frame")
    at = max(i for i, frame in enumerate(frames) if frame.get("number") == picture["frame"])
    frame = frames[at]
    assert frame["counters"]["draw_calls"] == 4
    assert sorted(cell[:2] for cell in frame["cells"]) == sorted(
        cell[:2] for cell in frames[at - 1]["cells"])
    assert frame["account"][-1] == frame["cost_ns"] > min(
        other["gpu_ns"] for other in frames[at - 5:at]) / 2


def test_the_page_has_the_picture_and_skips_damaged_ones(run):
    capture = run("core").capture
    good = record_about(capture, "picture", "subject")
    faults = [{"name": 60000}, {"by": "colour"}, {"marks": good["marks"][1:]}, {"rgb": "AAAA"},
              {"marks": "!" * WIDTH * HEIGHT}, {"pass": 60000}, {"pixels": 10**9}, {"width": 0}]
    count = len(records(capture, "picture"))
    append_damaged(capture, good, faults)
    data, warnings = page_data(capture)
    assert str(len(faults)) in warnings and len(data["pictures"]) == count
    key = next(row["key"] for row in data["rows"] if row["label"] == "subject")
    shown = next(shown for shown in data["pictures"] if shown["key"] == key)
    assert shown["box"] == [32, 16, 120, 96] and shown["pixels"] == len(FIRST | SECOND)
    assert base64.b64decode(shown["png"]).startswith(b"\x89PNG")
