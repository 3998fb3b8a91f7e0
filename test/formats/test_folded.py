"""Folded stacks, and the options that all formats share."""

import json
from pathlib import Path

import pytest

import harness
from capture.synthetic import small_run
from formats.runs import profile_demo, report, two_scenes

FLAMEGRAPH = Path("/usr/share/perl5/Devel/NYTProf/flamegraph.pl")


def test_groups_stand_in_for_stacks(write):
    text = report(write(two_scenes(label="a;b")), "-f", "folded", "--start", 20).stdout
    weights = {stack: int(weight)
               for stack, _, weight in (line.rpartition(" ") for line in text.splitlines())}
    assert weights == {"scene;Shader program 8": 60000,
                       "scene;a,b;Shader program 7": pytest.approx(120000, rel=0.02)}


def test_flamegraph_reads_real_stacks(tmp_path):
    harness.need(FLAMEGRAPH.exists(), FLAMEGRAPH)
    run = profile_demo(tmp_path / "capture.jsonl", "--stacks")
    folded = tmp_path / "run.folded"
    report(run.capture, "-o", folded)
    lines = folded.read_text().splitlines()
    assert any(line.startswith("main;") and ";draw_water;Shader program" in line for line in lines)
    assert sum(int(line.split()[-1]) for line in lines) == pytest.approx(
        1000 * run.total(run.report, "gpu_ms"), abs=len(lines) + 5)
    drawn = harness.run("perl", FLAMEGRAPH, folded)
    assert "draw_water" in drawn.stdout and not drawn.stderr


@pytest.mark.parametrize("file, format", [
    ("a.json", "json"), ("a.CSV", "csv"), ("a.folded", "folded"), ("a.trace.json", "trace"),
    ("a.html", "html"), ("a", "text")])
def test_the_extension_chooses_the_format(write, tmp_path, file, format):
    capture = write(small_run())
    report(capture, "-o", tmp_path / file)
    assert (tmp_path / file).read_text() == report(capture, "-f", format).stdout


@pytest.mark.parametrize("options, frames", [
    (("--pid", 200), 9), (("--start", 4), 6), (("--start", 1, "--end", 3, "--pid", 100), 2)])
def test_selection(write, options, frames):
    capture = write(small_run() + small_run(9, stream=2, pid=200))
    assert json.loads(report(capture, "-f", "json", *options).stdout)["frames"] == frames


@pytest.mark.parametrize("options", [("--pid", 1), ("--start", 5), ("--start", 2, "--end", 2)])
def test_an_empty_selection_is_an_error(write, options):
    result = harness.run(harness.FIPS, "report", write(small_run()), *options)
    assert result.returncode == 2 and options[0] in result.stderr
