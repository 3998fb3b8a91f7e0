"""--by group. The fake driver's scenarios are in workload/scopes.c."""

import pytest

from fake.scripted import each_method, exactly
from where import reports


def by_path(run, figure):
    return {"/".join(row["path"]): row[figure] for row in reports.regroup(run, "group").rows()}


def calls_by_path(run):
    """Over the whole run. The swaps are in the rows too."""
    return {path: round(calls * run.report["frames"])
            for path, calls in by_path(run, "calls").items()}


def test_slow_group_is_named(stage):
    run = stage("scopes", "frame", options=reports.STEADY)
    assert by_path(run, "calls").items() >= {"scene": 3, "scene/water": 1, "hud/water": 4}.items()
    self_ms = by_path(run, "self_gpu_ms")
    assert max(self_ms, key=self_ms.get) == "scene/water"


@each_method
@pytest.mark.parametrize("markers", [0, 1], ids=["KHR", "EXT"])
def test_total_and_self_times(script, method, markers):
    run = script("groups", method=method, markers=markers)
    assert by_path(run, "self_gpu_ms") == exactly(
        {"": 1, "scene": 2 + 3, "scene/shadows": 4, "scene/water": 0, "scene/water/waves": 20,
         "hud": 10})
    assert by_path(run, "gpu_ms") == exactly(
        {"": 1, "scene": 29, "scene/shadows": 4, "scene/water": 20, "scene/water/waves": 20,
         "hud": 10})


def test_table_is_a_tree_with_the_most_expensive_first(script):
    rows = reports.table_rows(reports.report(script("groups"), "--by", "group").stdout)
    assert [(name, *map(float, figures.split()[:3])) for figures, name in rows] == [
        ("scene", 72.5, 29, 5), ("  water", 50, 20, 0), ("    waves", 50, 20, 20),
        ("  shadows", 10, 4, 4), ("hud", 25, 10, 10), ("(no group)", 2.5, 1, 1)]


def test_sampling_keeps_the_tree(script):
    run = script("groups", frames=400, options=("--sample", "20"))
    assert run.report["timed_frames"] < 100
    assert by_path(run, "gpu_ms") == pytest.approx(by_path(script("groups"), "gpu_ms"))


def test_extra_pops_are_ignored_and_groups_outlast_frames(stage):
    run = stage("scopes", "unbalanced", options=reports.STEADY)
    assert calls_by_path(run) == {"": 1 + 1, "open": 2 + 1, "later": 3}


def test_names_past_the_cap_count_for_their_parent(script):
    run = script("numbered_groups", groups=5000)
    self_ms = by_path(run, "self_gpu_ms")
    assert len(self_ms) == 4096 + 1
    assert self_ms["objects"] == exactly(5000 - 4095)
    assert run.report["gpu_ms"] == exactly(5000)
    assert any("too many groups" in note for note in run.report["notes"])


def test_groups_past_the_deepest_count_for_it(script):
    run = script("deep_groups", depth=100)
    self_ms = {path.count("deeper"): ms for path, ms in by_path(run, "self_gpu_ms").items()}
    assert self_ms == exactly({0: None, **dict.fromkeys(range(1, 64), 2), 64: 2 * (100 - 63)})
    reports.assert_fits(reports.report(run, "--by", "group").stdout)


def test_program_without_groups_is_told_of_regions(script):
    assert "fips.h" in reports.report(script("plain"), "--by", "group").stdout
