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


def stalling(write, frames):
    """`frames` has the shader of each, and the milliseconds that it spends outside GL."""
    return write([process(), *(name(id, number=id, hash=id) for id in (1, 2, 3)),
                  *(row(id, shader=id) for id in (1, 2, 3)),
                  *(frame(number, [cell(id, 8)], ms=ms + 8, has_gpu_time=True, gpu_ns=8 * MS,
                          account=[ms * MS, 0, 0, 8 * MS, 0, 0])
                    for number, (id, ms) in enumerate(frames))])


@pytest.mark.parametrize("start", [
    [(1, 2), (1, 2), (1, 2), (2, 9000)],
    [(1, 2), (3, 2), (1, 2), (2, 1300)],  # as in Blender
    [(2, 2), (2, 2000)],
    [(2, 2), (2, 2), (2, 900), (2, 700)],
    [(1, 2), (2, 1000), (2, 2), (2, 1000)]])
def test_stalls_before_a_scene_has_settled_are_loading(write, start):
    capture = stalling(write, start + [(2, 2)] * 200)
    loading, main = figures(capture)["scenes"]
    assert (loading["kind"], main["main"]) == ("loading", True)
    assert len(start) <= loading["end"] <= len(start) + 1
    assert figures(capture, "--scene", "main")["fps"]["mean"] == pytest.approx(100)


def test_a_scene_that_always_stalls_is_not_loading(write):
    capture = stalling(write, [(2, 2), (2, 2), (2, 400)] * 50)
    assert figures(capture, "--scene", "main")["frames"] >= 140
