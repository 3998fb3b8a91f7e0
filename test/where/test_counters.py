"""Every API counter. counters.c gives the figures beside the calls."""

from collections import Counter

import pytest

from where import reports, steps

MS = 10**6
each_pace = pytest.mark.parametrize("sample", ["1", "1000"], ids=["timed", "untimed"])


@each_pace
@pytest.mark.parametrize("case", ["modes", "kinds", "transfers", "state", "stages"])
def test_counts_are_exact(stage, case, sample):
    run = stage("counters", case, options=("--sample", sample))
    expected = steps.expectations(run)
    counted, before = {}, Counter()
    for name, report in zip(expected, steps.reports_so_far(run)):
        now = Counter({counter: value for counter, value in report["counters"].items()
                       if not counter.endswith("_ns")})
        counted[name], before = dict(now - before), now
    assert counted == expected


@each_pace
def test_times_are_exact(script, sample):
    """workload/hitches.c makes the calls."""
    counters = script("expensive_calls", options=("--sample", sample)).report["counters"]
    per_frame = {"vertex_compile_ns": 1, "tess_control_compile_ns": 2, "geometry_compile_ns": 4,
                 "tess_evaluation_compile_ns": 3, "fragment_compile_ns": 5, "compute_compile_ns": 6,
                 "compile_ns": 21, "link_ns": 7, "buffer_upload_ns": 8, "texture_upload_ns": 9,
                 "swap_ns": 100 - 21 - 7 - 8 - 9}
    assert ({name: value for name, value in counters.items() if name.endswith("_ns")} ==
            {name: 10 * ms * MS for name, ms in per_frame.items()})


def test_report_says_what_it_cannot_count(stage):
    text = reports.report(stage("counters", "kinds")).stdout
    assert "draws_uncounted (indirect, restart, lists, glBegin" in text
    reports.assert_fits(text)


def test_details_need_asking_for(stage):
    assert "API counters" not in stage("counters", "state").stderr
    verbose = stage("counters", "state", options=("-v",)).stderr
    assert "API counters" in verbose and "Requested memory" in verbose
