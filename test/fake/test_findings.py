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
    assert len(found) == 3 and found[0]["text"].startswith("GPU-bound: ")
    for finding, name in zip(found, "ab"):
        assert f"{name} has " in finding["text"]
        assert percent(finding) == pytest.approx(shares[name], abs=3)
    assert found[0]["command"] == "fips --by draw fake-workload ..."
    assert found[2]["command"] == "fips --by site fake-workload ...", "for a row that is no shader"


@pytest.mark.parametrize("scenario, lead, part, command", [
    ("cpu_bound", "CPU-bound", "program_ms", "perf record -g"),
    ("driver_bound", "Driver-bound", "driver_ms", "fips --by site"),
    ("limiter", "Held back", "sleep_ms", "strace -wc"),
    ("vsync", "Display-bound", "display_wait_ms", "vblank_mode=0 fips")])
def test_other_limits_are_not_sent_to_shaders(play, scenario, lead, part, command):
    run = play(scenario, options=(), seed=1)
    truth, found = truths.main_scene(run.truth), findings(run)
    assert found[0]["text"].startswith(lead) and found[0]["command"].startswith(command)
    assert percent(found[0]) == pytest.approx(100 * truth.account[part] / truth.frame_ms, abs=10)
    assert not [finding for finding in found if " has " in finding["text"]]


@pytest.mark.parametrize("hertz, command", [(170, "vblank_mode=0 fips"), (700, "strace -wc")])
def test_only_a_wait_that_may_be_vsync_is_called_so(play, hertz, command):
    run = play("vsync", options=(), refresh_ns=10**9 // hertz, gpu_ns=100_000, program_ns=0,
               draws=4)
    assert findings(run)[0]["command"].startswith(command)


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
    (["a b", "it's"], r"./go 'a b' 'it'\''s'"), (["x" * 60], "./go ...")])
def test_the_command_repeats_the_run(tmp_path, arguments, shown):
    script = tmp_path / "go"
    script.write_text(f"#!/bin/sh\nexec {' '.join(map(str, scripted.command('cpu_bound')))}\n")
    script.chmod(0o755)
    lines = harness.run(harness.FIPS, "./go", *arguments, cwd=tmp_path).stderr.splitlines()
    top = lines[next(i for i, line in enumerate(lines) if harness.final_reports(line)):]
    assert top[2].startswith("  CPU-bound: the program's own code takes ")
    assert top[3] == f"    Where: perf record -g {shown}"
