"""Runs the programs of this folder with no options, and reads their reports."""

import json
import re

import gpu_rig
import harness


def game():
    return harness.need_built("cpu/cpu-game")


def command(case, driver="llvmpipe"):
    return [game(), case, *(["simulated"] if driver in gpu_rig.DRIVERS else [])]


def variables(driver="llvmpipe"):
    if driver not in gpu_rig.DRIVERS:
        return harness.DRIVERS[driver]
    harness.need_rig()
    return gpu_rig.usual(driver, instance_us=0.01).environment(build=harness.BUILD)


def play(folder, case, driver="llvmpipe", options=(), env=None, name="capture.jsonl"):
    return harness.profile(folder / name, *command(case, driver), options=options,
                           env={**variables(driver), **(env or {})})


def show(capture, *options):
    result = harness.run(harness.FIPS, "report", capture, *options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def rows(capture, by):
    report = json.loads(show(capture, "-f", "json", "--by", by))
    assert report["by"] == by
    return report["rows"]


def named(capture, by):
    """The largest row of each name."""
    return {row["name"]: row for row in reversed(rows(capture, by))}


def sentences(text):
    return re.sub(r"\s+", " ", text)
