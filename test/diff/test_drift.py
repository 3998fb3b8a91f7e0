"""Drift is subtracted only where the captures show that the machine's speed varies."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from diff.runs import SCENE, changed, labelled, row_of
from harness import FIPS, run

RENDERERS = ["AMD Radeon RX 6600", "llvmpipe (LLVM 15.0.6, 256 bits)"]
ALL_EDITED = [replace(shader, hash=shader.hash + 16) for shader in SCENE]


def recorded(name):
    return [Path(__file__).with_name(f"{name}-{side}.jsonl.gz") for side in ("before", "after")]


def test_steady_captures_that_are_50_percent_slower_throughout():
    result = run(FIPS, "diff", *recorded("even"), "--fail-above", 10)
    assert result.returncode == 1 and result.stdout.startswith("slower: ")
    assert re.search(r"4\.00 +6\.00 +\+50\.0% .* REGRESSION +s0", result.stdout)
    assert "drift" not in result.stdout


@pytest.mark.parametrize("frames", [20, 300])
@pytest.mark.parametrize("renderer", RENDERERS)
@pytest.mark.parametrize("before, after", [(SCENE[:1], SCENE[:1]), (SCENE, SCENE),
                                           (SCENE, ALL_EDITED)], ids=["one", "four", "edited"])
def test_a_steady_change_to_everything_is_real(diff, before, after, renderer, frames):
    options = {"noise": 0.003, "renderer": renderer, "frames": frames}
    base = diff.record(before, **options)
    for speed, verdict in (1.25, "slower"), (1.15, "slower"), (1, "unchanged"), (0.85, "faster"):
        found = diff.compare(base, diff.record(after, speed=speed, **options))
        assert (found["verdict"], found["gate"]) == (verdict, "failed" if speed > 1 else "passed")
        assert {row["verdict"] for row in found["rows"]} == {verdict}


def test_rows_that_vary_apart_are_no_evidence_of_drift(diff):
    scene = changed(SCENE, 0, ms=lambda frame: 2 + frame // 50 % 2)
    found = diff.compare(diff.record(scene), diff.record(scene, speed=1.15))
    assert found["drift"]["change_percent"] is None and row_of(found, 2)["fails"]


def test_rows_that_vary_together_are(diff):
    found = diff.compare(diff.record(SCENE, swing=0.1), diff.record(SCENE, speed=1.15, swing=0.1))
    assert (found["verdict"], found["gate"]) == ("inconclusive", "inconclusive")
    assert found["drift"]["change_percent"] == pytest.approx(15, abs=1)
    assert {row["verdict"] for row in found["rows"]} == {"inconclusive"}


def test_so_are_steady_captures_of_one_side_that_differ(diff):
    before, after = ([diff.record(SCENE, speed=speed * more) for speed in (0.85, 1, 1.15)]
                     for more in (1, 1.15))
    found = diff.compare(*before, "--vs", *after)
    assert (found["verdict"], found["fails"]) == ("inconclusive", False)


def test_the_same_variation_is_stronger_evidence_on_a_software_renderer(diff):
    assert [diff.compare(*(diff.record(SCENE, speed=speed, swing=0.04, renderer=renderer)
                           for speed in (1, 1.2)))["verdict"]
            for renderer in RENDERERS] == ["slower", "inconclusive"]


def test_in_the_demo_only_the_edited_shader_has_a_verdict(diff):
    """On llvmpipe, with half of the water's octaves. The other rows moved apart by themselves."""
    found = diff.compare(*recorded("demo"))
    assert found["verdict"] == labelled(found, "water")["verdict"] == "faster"
    assert [row["verdict"] in ("slower", "faster") for row in found["rows"]].count(True) == 1
