"""Requested memory. memory.c gives the figures beside the calls."""

from collections import defaultdict

import pytest

from where import steps


@pytest.mark.parametrize("case", ["buffers", "named_buffers", "textures", "storage",
                                  "render_targets"])
def test_live_bytes_are_exact(stage, case):
    run = stage("memory", case, options=("--sample", "1000"))
    expected = steps.expectations(run)
    changes, before = {}, defaultdict(int)
    for name, report in zip(expected, steps.reports_so_far(run)):
        now = {kind: figures["live"] for kind, figures in report["memory"].items()}
        assert now.pop("total") == sum(now.values())
        changes[name] = steps.nonzero({kind: now[kind] - before[kind] for kind in now})
        before = now
    assert changes == expected


@pytest.mark.parametrize("start", ["0", "1"])
def test_peaks_are_seen_within_a_frame(stage, start):
    memory = stage("memory", "peaks", options=("--start", start)).report["memory"]
    assert memory["uniform_buffers"] == {"live": 0, "peak": 5000}
    assert memory["textures"] == {"live": 100, "peak": 3000}
    assert memory["total"] == {"live": 24 + 100, "peak": 24 + 5000}


def test_objects_belong_to_their_share_group(stage):
    memory = stage("memory", "share_groups").report["memory"]
    assert memory["uniform_buffers"] == {"live": 21, "peak": 4321}


def test_gles_formats(stage):
    memory = stage("memory", "gles").report["memory"]
    assert memory["textures"]["live"] == 10 * 10 * 2 + (3 * 2 + 1) * 16
