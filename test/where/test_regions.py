"""The public header."""

import pytest

import harness
from where import reports


def place(file, region):
    return reports.place_of(f'"{region}"', f"regions/{file}")


@pytest.mark.parametrize("program, file", [
    ("regions-c11", "plain.c"), ("regions-c89", "plain.c"),
    ("regions-c++98", "scoped.cpp"), ("regions-c++17", "scoped.cpp")])
def test_regions_are_groups_with_a_place(stage, program, file):
    run = stage(program, options=(*reports.STEADY, "--by", "group"))
    groups = reports.regroup(run, "group")
    assert [(row["path"], row["source"], row["calls"]) for row in groups.rows()] == [
        (["outer"], place(file, "outer"), 2), (["outer", "inner"], place(file, "inner"), 1),
        ([], None, 1)]
    assert groups.row(name="inner")["percent"] > 50
    assert f"  inner  ({place(file, 'inner')})" in reports.table_names(run.stderr)


def test_program_runs_without_fips():
    program = harness.need_built("where/regions-c11")
    assert b"libfips" not in program.read_bytes()
    result = harness.run(program, "end-frames", env=reports.ENVIRONMENT)
    assert (result.returncode, result.stdout, result.stderr) == (0, f"{reports.FRAMES}\n", "")


@pytest.mark.parametrize("program, output", [("regions-c89", "0\n"), ("regions-c++98", "")])
def test_macros_compile_away(stage, program, output):
    run = stage(f"{program}-disabled", "end-frames", options=reports.STEADY)
    assert b"fips_event" not in harness.need_built(f"where/{program}-disabled").read_bytes()
    assert run.stdout == output
    assert run.report["frames"] == reports.FRAMES
    assert [row["path"] for row in reports.regroup(run, "group").rows()] == [[]]


def test_frame_end_takes_over_from_swaps(stage):
    run = stage("regions-c11", "end-frames")
    assert (run.report["frames"], run.report["frame_end"]) == (2 * reports.FRAMES, "marker")
