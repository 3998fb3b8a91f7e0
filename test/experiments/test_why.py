"""--why and fips ctl why, on the draws of planted.c, whose causes are known."""

import json
import re

import pytest

import harness
from experiments.runs import QUICK, append_damaged, page_data, records, run_unnoticed
from where.reports import assert_fits

STAGES = ["vertex", "fill", "shading", "texture"]


def explain(profile, words, *options, driver="llvmpipe"):
    """A run has to last until the top row has had all five rounds, and the others their first."""
    result = run_unnoticed(profile, "planted", words, ("--why", *QUICK, *options),
                           harness.DRIVERS[driver])
    return result, {row["label"]: row["why"] for row in result.report["rows"] if "why" in row}


@pytest.mark.alone
@pytest.mark.parametrize("api, driver", [("gles", "llvmpipe"), ("core", "zink")])
def test_each_planted_cause_is_named(profile, api, driver):
    result, whys = explain(profile, f"{api} {' '.join(STAGES)}", driver=driver)
    assert {label: why["stage"] for label, why in whys.items()} == dict(zip(STAGES, STAGES))
    fill, texture = whys["fill"], whys["texture"]
    assert (fill["overdraw"], fill["pixels"], fill["blended"]) == (60, 192 * 192, True)
    assert whys["vertex"]["primitives"] == 2 * 24 * 24
    assert re.match(r"texture: [\d.]+ ms, \d+% in texture reads \(2048x2048, no mipmaps\)",
                    texture["text"])
    assert texture["small_textures_ms"] < texture["as_is_ms"] / 2
    for label, why in whys.items():
        assert sum(why[f"{stage}_percent"] for stage in STAGES) == pytest.approx(100, abs=0.3)
        assert 0 < why["saving_ms"] <= result.row(label=label)["gpu_ms"] * 1.001
    assert "in texture reads (2048x2048, no mipmaps)" in " ".join(result.stderr.split())
    for finding in result.report["findings"]:
        label = next(stage for stage in STAGES if f"{stage} takes " in finding["text"])
        assert "% of it in " in finding["text"]
        assert (f"--try {result.row(label=label)['hash']}=" in finding["command"]) == (
            label in ("shading", "texture"))
    assert_fits(result.stderr)


@pytest.mark.alone
def test_tiny_triangles_mixed_causes_and_a_vertex_texture(profile):
    _, whys = explain(profile, "compat dust mixed terrain")
    assert whys["dust"]["stage"] == "vertex" and "smaller than a pixel" in whys["dust"]["text"]
    assert "in texture reads" in whys["mixed"]["text"] and "in shading" in whys["mixed"]["text"]
    assert whys["terrain"]["stage"] == "shading" and whys["terrain"]["small_textures_ms"] is None


def test_single_objects_and_the_page(profile):
    result, _ = explain(profile, "core shading frames=45", "--by", "draw")
    report = json.loads(harness.run(harness.FIPS, "report", result.capture, "--by", "draw",
                                    "--format", "json").stdout)
    assert report["rows"][0]["vertices"] == 4 and report["rows"][0]["why"]["stage"] == "shading"
    good = records(result.capture, "why")[-1]
    faults = [{"name": 60000}, {"by": "pass"}, {"number": 0}, {"as_is_ns": -1}, {"rounds": "1"}]
    append_damaged(result.capture, good, faults)
    data, warnings = page_data(result.capture)
    assert str(len(faults)) in warnings
    assert {(why["by"], why["stage"]) for why in data["whys"]} == {("op", "shading"),
                                                                   ("draw", "shading")}
    assert {picture["by"] for picture in data["pictures"]} == {"op", "draw"}


def test_a_run_that_is_too_short_says_so(profile):
    result, whys = explain(profile, "core shading frames=4")
    assert not whys and "no experiment was made" in result.stderr


def test_without_the_options_there_is_no_experiment(profile):
    result = run_unnoticed(profile, "planted", "core shading frames=15", (*QUICK, "--control"))
    assert not records(result.capture, "why") and not records(result.capture, "picture")
    assert "trials" not in result.report


def test_a_refusal_is_named(profile):
    result = run_unnoticed(profile, "marked", "core feedback frames=40", ("--why", *QUICK))
    why = result.row(label="subject")["why"]
    assert (why["stage"], why["refusal"]) == (None, "transform_feedback")
    assert "transform feedback" in " ".join(result.stderr.split())


def test_ctl_why_waits_for_the_answer_and_then_experiments_end(start):
    run = start("core shading", "--control")
    run.wait_for('"type":"frame"', run.capture)
    reply = json.loads(run.ctl("why", "--format", "json").stdout)
    assert [why["stage"] for why in reply["why"]] == ["shading"]
    assert "in shading" in run.ctl("why").stdout
    count, frames = len(records(run.capture, "why")), len(records(run.capture, "frame"))
    run.wait_for(f'"number":{frames + 20},', run.capture)
    run.finish()
    assert len(records(run.capture, "why")) == count
