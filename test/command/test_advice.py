"""Suggested commands are pasted into a shell, one after another, as a newcomer would."""

import json
import re
import shutil

import pytest

import harness
from fake import scripted
from graph import staged


def paste(line, folder):
    """Returns what the user sees."""
    env = {**harness.DRIVERS["llvmpipe"], "FIPS_OVERHEAD": 1000, "FIPS_INTERVAL": 0,
           "PATH": f"{harness.FIPS.parent}:/usr/bin:/bin"}
    result = harness.run("sh", "-c", line, cwd=folder, env=env)
    assert result.returncode == 0, (line, result.stderr)
    return result.stdout + result.stderr


def commands(report):
    return re.findall(r"(?m)^    (?:\w[^:\n]*:\s+)(fips .*)", report)


def follow(line, folder):
    """The first suggestion of each report, up to the comparison of two runs."""
    lines = []
    while not re.search(r"-o (old|new)\.jsonl", line):
        assert line not in lines, "the advice goes in a circle"
        lines.append(line)
        suggested = commands(paste(line, folder))
        assert len(set(suggested)) == len(suggested)
        line = suggested[0]
    paste(line, folder)
    return [*lines[1:], line]


def game(folder, scenario):
    (folder / "game").symlink_to(scripted.WORKLOAD)
    return f"./game {scenario} frames=100"


@pytest.mark.parametrize("scenario, views", [("cpu_bound", ["function"]),
                                             ("driver_bound", ["call", "site"])])
def test_without_a_capture_each_view_is_a_run(tmp_path, scenario, views):
    program = game(tmp_path, scenario)
    assert follow(f"fips {program}", tmp_path) == [
        *(f"fips --by {view} {program}" for view in views), f"fips -o old.jsonl {program}"]


def test_what_a_capture_holds_needs_no_run(tmp_path):
    program = game(tmp_path, "driver_bound")
    assert commands(paste(f"fips --stacks -o 'a b' {program}", tmp_path))[0] == (
        "fips report 'a b' --by call")
    assert commands(paste("fips report 'a b' --start 3 --by call", tmp_path))[0] == (
        "fips report 'a b' --start 3 --by site")


@pytest.mark.alone
def test_from_a_slow_shader_to_a_trial(tmp_path):
    staged.write(tmp_path, "use window; draw slow; read",
                 shaders={"slow.frag": staged.fragment(0, 300)})
    (tmp_path / "game").symlink_to(staged.program())
    why, trial, comparison = follow("fips ./game frames=120", tmp_path)
    assert why == "fips --why -o why.jsonl ./game frames=120"
    assert re.fullmatch(r"fips report why.jsonl --shader (\w+) -o new.frag && "
                        r"fips --try \1=new.frag ./game frames=120", trial)
    assert "sin(colour" in (tmp_path / "new.frag").read_text()


def test_arguments_stay_out_of_what_is_shared(tmp_path):
    harness.need(harness.has_attributes(tmp_path), "extended attributes")
    (tmp_path / "start").write_text(f"#!/bin/sh\nexec {game(tmp_path, 'gpu_bound')}\n")
    (tmp_path / "start").chmod(0o755)
    program = "./start --token=hush-hush"
    paste(f"fips -o run.jsonl {program}", tmp_path)
    assert commands(paste("fips report run.jsonl", tmp_path))[0] == f"fips --by draw {program}"
    assert commands(paste(f"cd /; fips report {tmp_path}/run.jsonl", tmp_path))[0] == (
        f"fips --by draw env -C {tmp_path} {program}")
    shutil.copyfile(tmp_path / "run.jsonl", tmp_path / "sent.jsonl")
    for line in "cat run.jsonl", "fips report run.jsonl -f html", "fips report sent.jsonl":
        assert "hush-hush" not in paste(line, tmp_path)
    finding = json.loads(paste("fips report sent.jsonl -f json", tmp_path))["findings"][0]
    assert finding["run_under"] == "fips --by draw"
