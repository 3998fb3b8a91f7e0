"""One capture gives every view, and they agree with each other and with the run's own tables."""

import pytest

from where import reports

KEYS = ["op", "group", "pass", "site"]


@pytest.mark.parametrize("scenario", ["groups", "passes"])
@pytest.mark.parametrize("sample", ["1", "7"])
def test_every_key_has_the_same_totals(script, scenario, sample):
    run = script(scenario, frames=100, options=("--sample", sample, "--stacks"))
    for key in KEYS:
        rows = [row for row in reports.regroup(run, key).rows() if len(row.get("path", [])) < 2]
        assert 100 * sum(row["gpu_ms"] or 0 for row in rows) == pytest.approx(
            run.truth.total("gpu_ns") / 1e6), key
        assert sum(row["calls"] for row in rows) == pytest.approx(
            sum(row["calls"] for row in run.rows())), key
        assert sum(row["percent"] or 0 for row in rows) == pytest.approx(100), key


@pytest.mark.parametrize("key", KEYS)
def test_final_table_is_the_report(stage, key):
    run = stage("scopes", "frame", options=(*reports.STEADY, "--by", key, "-v", "--interval", "0"))
    assert run.stderr == reports.report(run, "--by", key).stdout
    reports.assert_fits(run.stderr)


@pytest.mark.parametrize("key", KEYS[:3])
def test_live_table_of_all_frames_is_the_report(stage, key):
    run = stage("scopes", "frame",
                options=(*reports.STEADY, "--by", key, "-v", "-p", reports.FRAMES))
    live = reports.table_rows(run.stderr.partition("fips: part")[0])
    assert len(live) >= 3
    final = reports.table_rows(reports.report(run, "--by", key).stdout)
    assert sorted(live) == sorted(final) if key == "pass" else live == final
