"""Pipeline statistics per row, on llvmpipe."""

import csv
import json

import pytest

import harness
from where import reports

each_method = pytest.mark.parametrize("method", harness.METHODS)
PIXELS = 16 * 16


@pytest.fixture
def count(stage):
    def run(case, names, *options, method="auto", sample=1):
        return stage("statistics", *case.split(),
                     options=("--counters", names, "--method", method, "--sample", sample,
                              *options))
    return run


def red_and_green(run):
    return sorted(run.rows(op="shader"), key=lambda row: row["program"])


@each_method
@pytest.mark.parametrize("sample", [1, 3])
def test_rows_have_the_drivers_own_counts(count, method, sample):
    bare = harness.run(harness.need_built("where/statistics"), "truth", env=reports.ENVIRONMENT)
    unclipped, red_fragments, green_fragments, green_shaded = map(int, bare.stdout.split())
    assert red_fragments >= 3 * PIXELS and green_fragments > PIXELS
    assert green_shaded < 24 and unclipped == 4

    rows = red_and_green(count("frames many", "pipeline", method=method, sample=sample))
    expected = [{"vertices_submitted": 9, "primitives_submitted": 3, "vertex_reuse": 1,
                 "fragment_shader_invocations": red_fragments, "overdraw": red_fragments / PIXELS,
                 "compute_shader_invocations": 0},
                {"vertices_submitted": 24, "primitives_submitted": 8,
                 "primitives_clipped": 4,
                 "fragment_shader_invocations": green_fragments, "vertex_reuse": 24 / green_shaded}]
    for row, wanted in zip(rows, expected, strict=True):
        counters = row["counters"]
        assert {name: counters[name] for name in wanted} == pytest.approx(wanted)
        if method == "serial":
            ns = pytest.approx(row["gpu_ms"] * 1e6)
            assert counters["ns_per_fragment"] * counters["fragment_shader_invocations"] == ns
            assert counters["ns_per_vertex"] * counters["vertex_shader_invocations"] == ns


def test_a_derived_figure_brings_its_inputs(count):
    assert list(count("frames", "Vertex Reuse").report["row_counters"]) == [
        "vertices_submitted", "vertex_shader_invocations", "ns_per_vertex", "vertex_reuse"]


def test_the_first_frame_prices_no_other(count):
    row = count("heavy_start", "vertices_submitted", sample=30).row(op="shader")
    assert row["counters"]["vertices_submitted"] == pytest.approx(3 + 300 / 100)


def test_overdraw_goes_by_the_surface(count):
    counters = count("wide_viewport", "overdraw").row(op="shader")["counters"]
    assert counters["overdraw"] == pytest.approx(counters["fragment_shader_invocations"] / PIXELS)


def test_every_grouping_and_format_has_them(count):
    run = count("frames", "vertices_submitted", "--stacks")
    groups = reports.regroup(run, "group")
    assert groups.row(name="world")["counters"] == {"vertices_submitted": 33}
    assert groups.row(name="quads")["counters"] == {"vertices_submitted": 24}
    assert groups.row(name="quads")["source"].endswith(reports.place_of('"quads"', "statistics.c"))
    assert reports.regroup(run, "pass").row(framebuffer=0)["counters"]["vertices_submitted"] == 33
    site = f"draw_quads ({reports.place_of('glDrawElements', 'statistics.c')})"
    assert reports.regroup(run, "site").row(name=site)["counters"] == {"vertices_submitted": 24}

    lines = csv.DictReader(reports.report(run, "--format", "csv").stdout.splitlines())
    values = {line["op"]: line["vertices_submitted"] for line in lines}
    assert values["swap"] == "" and float(values["shader"]) in (9, 24)
    for text in run.stderr, reports.report(run).stdout:
        assert " vertices_submitted 24\n" in text


def test_the_table_stays_narrow(count):
    run = count("frames", "pipeline", "-p", "2")
    reports.assert_fits(run.stderr)
    assert run.stderr.count("vertices_submitted 24") == 4


@each_method
def test_the_programs_queries_come_first(count, method):
    red, green = red_and_green(count("own_queries", "vertices_submitted,primitives_submitted",
                                     method=method))
    assert red["counters"] == {"vertices_submitted": None, "primitives_submitted": 2}
    assert green["counters"] == pytest.approx({"vertices_submitted": 9, "primitives_submitted": 3})


@each_method
def test_a_query_in_a_list_ends_ours(count, method):
    run = count("listed_query", "vertices_submitted", method=method)
    assert run.stderr.count("pipeline statistics end here") == 1
    assert red_and_green(run)[0]["counters"] == pytest.approx({"vertices_submitted": 12})


@each_method
def test_a_bound_query_buffer_is_no_obstacle(count, method):
    red, _ = red_and_green(count("query_buffer", "vertices_submitted", method=method))
    assert red["counters"] == pytest.approx({"vertices_submitted": 6})


def test_the_list_names_what_can_be_measured(count):
    listed = harness.run(harness.FIPS, "counters", "--format", "json", env=reports.ENVIRONMENT)
    counters = json.loads(listed.stdout)["counters"]
    assert len(counters) == 16 and all(all(counter.values()) for counter in counters)
    run = count("frames", ",".join(counter["name"] for counter in counters))
    assert run.report["row_counters"] == {
        counter["name"]: {"unit": counter["unit"], "kind": counter["kind"]} for counter in counters}
    text = harness.run(harness.FIPS, "counters", env=reports.ENVIRONMENT).stdout
    reports.assert_fits(text)
    assert all(f"\n  {counter['name']} " in text for counter in counters)
