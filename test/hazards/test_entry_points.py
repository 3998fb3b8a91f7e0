"""A rare way to draw, choose a shader or present is measured, or else mentioned."""

import json

import pytest

import harness
from support import scene
from support.scene import GREEN, RED


@pytest.fixture
def play(profile, x11):
    return lambda case: profile(harness.need_built("hazards/entry_points"), case, env=x11)


def test_mesh_tasks_are_draws(play):
    run = play("mesh_tasks")
    assert scene.calls(run, "shader") == [RED, GREEN + 2]
    assert "warning" not in run.stderr


def test_program_of_the_fragment_stage_gives_the_row(play):
    assert scene.calls(play("use_shader_program"), "shader") == [RED + 1, GREEN]


def test_presenting_a_part_of_the_window_ends_a_frame(play):
    scene.assert_played(play("copy_sub_buffer"), plays=2)


def test_unknown_draw_is_mentioned_once(play):
    warnings = [line for line in play("unknown_draws").stderr.splitlines() if "warning" in line]
    assert len(warnings) == 1 and "glDrawSplatsEXT" in warnings[0]


def test_string_markers_are_marks_unless_they_repeat(play):
    run = play("string_markers")
    records = map(json.loads, run.capture.read_text().splitlines())
    assert [(record.get("frame", 0), record["text"])
            for record in records if record["type"] == "mark"] == [
        (0, "frame 0"), (10, "door"), (30, '"boss"\n'), (140, "door")]
    assert {scene["mark"] for scene in run.report["scenes"]} == {None}


def test_a_rare_marker_is_not_lost_among_many(play):
    records = map(json.loads, play("rare_markers_among_many").capture.read_text().splitlines())
    assert [record["frame"] for record in records
            if record["type"] == "mark" and record["text"][0] == "+"] == list(range(1, 41))
