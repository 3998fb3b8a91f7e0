"""The findings that a report opens with, held against the fake driver's truth."""

import json
import re

import pytest

import harness
from fake import scripted, truths


@pytest.fixture
def play_default(play):
    return lambda scenario, *options: play(scenario, options=options, seed=1,
                                           **truths.DRIVERS["blocking"])


def findings(run):
    scene, = (scene for scene in run.report["scenes"] if scene["main"])
    return scene["findings"]


def percent(finding):
    return int(re.search(r"(\d+)%", finding["text"])[1])


def test_a_gpu_bound_program_is_sent_to_its_most_expensive_rows(play_default):
    run = play_default("gpu_bound")
    shares = truths.main_scene(run.truth).shares
    found = findings(run)
    assert len(found) == 3 and run.report["verdict"] == "GPU-bound."
    for finding, name in zip(found, "ab"):
        assert finding["text"].startswith(f"{name} takes ")
        assert percent(finding) == pytest.approx(shares[name], abs=3)
    assert found[0]["command"].startswith(f"fips --by draw {scripted.command('gpu_bound')[0]} ")
    assert found[2]["command"].startswith("fips --by site "), "for a row that is no shader"


@pytest.mark.parametrize("scenario, lead, part, command", [
    ("cpu_bound", "CPU-bound", "program_ms", "--by function"),
    ("driver_bound", "Driver-bound", "driver_ms", "--by call")])
def test_other_limits_are_not_sent_to_shaders(play, scenario, lead, part, command):
    run = play(scenario, options=(), seed=1)
    truth, found = truths.main_scene(run.truth), findings(run)
    assert run.report["verdict"].startswith(lead) and command in found[0]["command"]
    assert percent(found[0]) == pytest.approx(100 * truth.account[part] / truth.frame_ms, abs=10)
    assert not [finding for finding in found if "of the GPU time" in finding["text"]]


@pytest.mark.parametrize("scenario, fps", [("limiter", 50), ("vsync", 60)])
def test_a_wait_that_holds_the_rate_is_no_finding(play, scenario, fps):
    run = play(scenario, options=(), seed=1)
    assert run.report["verdict"].startswith(f"Holds {fps} fps ({scenario}) with ")
    assert not [finding for finding in findings(run) if re.match("Sleep|Waiting", finding["text"])]


@pytest.mark.parametrize("hertz, kind", [(170, "vsync"), (700, "none")])
def test_only_a_wait_that_may_be_vsync_is_called_so(play, hertz, kind):
    run = play("vsync", options=(), refresh_ns=10**9 // hertz, gpu_ns=100_000, program_ns=0,
               draws=4)
    assert (run.report["limit"], run.report["pacing"]["kind"]) == ("display", kind)


def test_recurring_hitches_are_a_finding(play_default):
    run = play_default("gpu_spike")
    found, hitch = findings(run), run.report["hitches"][0]
    assert any(re.fullmatch(rf"{hitch['repeats']} hitches: GPU \+[\d.]+ ms, in blast\.",
                            finding["text"]) for finding in found)
    savings = [finding["saving_ms"] for finding in found]
    assert len(found) <= 3 and savings == sorted(savings, reverse=True)


def test_thin_evidence_gives_no_finding(play_default):
    run = play_default("gpu_bound")
    short = harness.run(harness.FIPS, "report", run.capture, "--end", 3, "--format", "json")
    assert json.loads(short.stdout)["findings"] == []


@pytest.mark.parametrize("arguments, shown", [
    (["a b", "it's"], r"./go 'a b' 'it'\''s'"), (["x" * 90], "./go " + "x" * 90)])
def test_the_command_repeats_the_run(tmp_path, arguments, shown):
    script = tmp_path / "go"
    script.write_text(f"#!/bin/sh\nexec {' '.join(map(str, scripted.command('cpu_bound')))}\n")
    script.chmod(0o755)
    lines = harness.run(harness.FIPS, "./go", *arguments, cwd=tmp_path).stderr.splitlines()
    top = lines[next(i for i, line in enumerate(lines) if harness.final_reports(line)):]
    assert top[3] == "  CPU-bound, in the program's own code."
    assert [line for line in top if line.endswith(f" fips --by function {shown}")]
