"""The largest objects, and those uploaded in every frame. objects.c has the figures."""

import json
import os
import re

import pytest

import harness
from where import reports

FRAMES = 7


def test_largest_at_the_peak(stage):
    objects = stage("objects", "level").report["objects"]
    assert [(re.sub(r"(?<=[er]) \d+(?= )", "", it["name"]), it["bytes"], it["count"])
            for it in objects[:7]] == [
        ('texture "atlas" 512x512 RGBA8', 512 * 512 * 4, 1),
        ("target texture 256x256 RGBA8", 256 * 256 * 4, 1),
        ("renderbuffer 128x128 DEPTH_COMPONENT16, 4 samples", 128 * 128 * 2 * 4, 1),
        ('buffer "ring"', 50000, 1), ("30 textures 100x100 RGBA8", 100 * 100 * 4, 30),
        ('texture "seldom" 90x90 RGBA8', 90 * 90 * 4, 1),
        ('texture "video" 64x64 RGBA8', 64 * 64 * 4, 1)]
    assert [it["shape"] for it in objects[7:10]] == [f"{n}x{n} RGBA8" for n in (60, 58, 56)]
    assert {it["frame"] for it in objects} == {FRAMES - 1}


def test_uploads_are_charged_to_their_objects(stage):
    objects = stage("objects", "level").report["objects"]
    assert {it["label"]: (it["every_frame"], it["upload_frames"], it["upload_bytes"])
            for it in objects if it["upload_frames"]} == {
        "video": (True, FRAMES, FRAMES * 64 * 64 * 4), "camera": (True, FRAMES, FRAMES * 356),
        "named": (True, FRAMES, sum(range(8, 8 * FRAMES + 1, 8))),
        "ring": (True, FRAMES, FRAMES * 10), "seldom": (False, 3, 3 * 90 * 90 * 4)}


def test_a_selection_has_its_own_list(stage):
    run = stage("objects", "level")
    late = json.loads(reports.report(run, "--start", FRAMES, "--format", "json").stdout)["objects"]
    assert late[0]["kind"] == "renderbuffer" and late[0]["frame"] >= FRAMES


@pytest.mark.parametrize("label", [b"atlas", b"\x1b[2J\xff" + "\u6c34".encode() * 80],
                         ids=["plain", "hostile"])
def test_verbose_report(stage, label):
    run = stage("objects", "level", os.fsdecode(label), options=("-v",))
    reports.assert_fits(run.stderr)
    for text in run.stderr, reports.report(run).stdout:
        largest, streamed = text.split("Largest objects after frame")[1].split("Uploaded again")
        assert re.search(r"512x512 RGBA8\s+1024.0 +1024.0\n", largest)
        assert re.search(r"30 textures 100x100 RGBA8 +39.1 +1171.9\n", largest)
        assert re.search(rf'"video" 64x64 RGBA8 +16.0 +{FRAMES}\n', streamed)
        assert "seldom" not in streamed


@pytest.mark.parametrize("good, bad", [('"kind":"texture"', '"kind":"vase"'),
                                       ('"count":1,', '"count":-1,'), ('"atlas"', "7")])
def test_damaged_list_is_skipped(stage, good, bad):
    run = stage("objects", "level")
    run.capture.write_text(run.capture.read_text().replace(good, bad, 1))
    result = harness.run(harness.FIPS, "report", run.capture)
    assert "a list of objects has a bad value" in result.stderr and "atlas" in result.stdout
