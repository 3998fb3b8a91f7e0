"""The run's counters. workload/counters.c shows how the figures for one frame come about."""

import pytest

FRAMES = 10
NOTHING = dict.fromkeys(["draw_calls", "indices", "triangles", "lines", "points",
                         "buffer_upload_bytes", "texture_upload_bytes"], 0)


@pytest.mark.parametrize("sample", ["1", "1000"])
@pytest.mark.parametrize("scenario, api, per_frame", [
    ("primitives", "core",
     {"draw_calls": 12, "indices": 6012, "triangles": 2033, "lines": 15, "points": 311}),
    ("uploads", "core", {"buffer_upload_bytes": 1024, "texture_upload_bytes": 4800}),
    ("uploads", "gles", {"buffer_upload_bytes": 1024, "texture_upload_bytes": 4800})])
def test_counters_cover_all_frames(play, sample, scenario, api, per_frame):
    counters = play(scenario, options=("--sample", sample), api=api).report["counters"]
    expected = {name: FRAMES * value for name, value in {**NOTHING, **per_frame}.items()}
    assert {name: counters[name] for name in expected} == expected


def test_list_or_begin_is_one_draw_call(play):
    run = play("lists")
    assert run.report["counters"]["draw_calls"] == run.truth.total("calls") == 4 * FRAMES
