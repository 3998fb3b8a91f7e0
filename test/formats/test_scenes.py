"""How a run is cut into scenes, and how one is chosen."""

import json

import pytest

import harness
from capture.synthetic import MS, cell, frame, name, process, row
from formats.runs import game, mark, report


def figures(capture, *options):
    return json.loads(report(capture, "-f", "json", *options).stdout)


def test_a_mark_begins_a_scene_and_selects_it(write):
    records = list(game(timed=lambda number: True))
    at = next(index for index, record in enumerate(records) if record.get("number") == 260)
    capture = write([*records[:at], mark(260, "boss"), *records[at:]])
    assert [(scene["start"], scene["end"]) for scene in figures(capture)["scenes"]] == [
        (0, 100), (100, 260), (260, 300)]
    assert figures(capture, "--scene", "boss")["frames"] == 40
    refused = harness.run(harness.FIPS, "report", capture, "--scene", "credits")
    assert refused.returncode and "credits" in refused.stderr


def test_loading_after_a_few_empty_frames_is_left_out_of_the_main_scene(write):
    """As in Blender, which swaps three times before it compiles its shaders."""
    def drawn(number, id, driver_ms):
        return frame(number, [cell(id, 8)], ms=driver_ms + 8, has_gpu_time=True, gpu_ns=8 * MS,
                     account=[0, 0, driver_ms * MS, 8 * MS, 0, 0])
    capture = write([process(), name(1, number=1, hash=1), name(2, number=2, hash=2),
                     row(1, shader=1), row(2, shader=2),
                     *(drawn(number, 1, 2) for number in range(3)), drawn(3, 2, 9000),
                     *(drawn(number, 2, 2) for number in range(4, 104))])
    loading, main = figures(capture)["scenes"]
    assert (loading["kind"], loading["end"], main["main"]) == ("loading", 4, True)
    assert figures(capture, "--scene", "main")["fps"]["mean"] == pytest.approx(100)
