"""Intel's and AMD's counters. In each frame of vendors.c, program 1 draws for 300 us at 80% busy
and later for 100 us at 40%; program 2 draws three times for 50 us at 10%; and in every other frame,
program 3 draws once for 20 us at 100%."""

import json
import re

import pytest

import harness
from fake.scripted import EVERY_FRAME, each_method

INTEL, AMD = 1, 2
each_vendor = pytest.mark.parametrize("vendors", [INTEL, AMD])
CALLS, NS, BUSY = [2, 3, 0.5], [400000, 150000, 10000], [70, 10, 100]


def close(values):
    return pytest.approx(values, rel=1e-6)


@pytest.fixture
def count(play):
    def run(names, options=EVERY_FRAME, **settings):
        return play("vendor_counters", options=("--counters", names, *options), **settings)
    return run


def column(run, name):
    return [run.row(program=program)["counters"][name] for program in (1, 2, 3)]


@each_method
@pytest.mark.parametrize("latency_frames", [0, 3])
def test_intel_has_five_data_types(count, method, latency_frames):
    run = count("GPU Time Elapsed, gpu_busy,Draws-Seen,half_draws,sampler_stalled,"
                "avg_gpu_core_frequency", vendors=INTEL, method=method,
                latency_frames=latency_frames)
    run.assert_all_measured()
    assert column(run, "gpu_time_elapsed") == close(NS)
    assert column(run, "draws_seen") == close(CALLS)
    assert column(run, "half_draws") == close([calls / 2 for calls in CALLS])
    assert column(run, "gpu_busy") == close(BUSY)
    assert column(run, "sampler_stalled") == close([0.75, 0, 1])
    assert column(run, "avg_gpu_core_frequency") == close([1.1e9] * 3)
    assert run.report["row_counters"]["gpu_busy"] == {"unit": "percent", "kind": "averaged"}
    assert "warning" not in run.stderr


@each_method
@pytest.mark.parametrize("api", ["core", "gles"])
def test_amd_spreads_groups_and_their_limits_over_frames(count, method, api):
    run = count("draws_seen,gpu_time_elapsed,gpu_busy,hit_ratio,bytes_read", vendors=AMD,
                method=method, api=api, latency_frames=1, frames=400)
    run.assert_all_measured()
    assert column(run, "draws_seen") == close(CALLS)
    assert column(run, "gpu_time_elapsed") == close(NS)
    assert column(run, "gpu_busy") == close(BUSY)
    assert column(run, "hit_ratio") == close([busy / 1024 for busy in BUSY])
    assert column(run, "bytes_read") == close([calls * 2 ** 33 for calls in CALLS])


@each_method
@pytest.mark.parametrize("sample", ["1", "5"])
def test_intel_sets_take_turns(count, method, sample):
    run = count("gpu_busy,gti_read_throughput,n_vertices_submitted", ("--sample", sample),
                vendors=INTEL, method=method, latency_frames=2, frames=2000)
    assert column(run, "gpu_busy") == close(BUSY)
    assert column(run, "gti_read_throughput") == close([calls * 2 ** 33 for calls in CALLS])
    assert column(run, "n_vertices_submitted") == close([calls * 3 for calls in CALLS])


def test_a_name_is_taken_from_the_set_that_serves_most(count):
    run = count("gpu_time_elapsed,gti_read_throughput", vendors=INTEL, frames=1, method="serial")
    assert run.row(program=1)["counters"] == {"gpu_time_elapsed": 400000,
                                              "gti_read_throughput": 2 * 2 ** 33}


def test_sets_by_name(count):
    run = count("Render Metrics Basic set,memory_reads_set.gpu_time_elapsed", vendors=INTEL,
                frames=400)
    assert len(run.report["row_counters"]) == 7
    assert "render_metrics_basic_set.query_begin_time" not in run.report["row_counters"]
    assert column(run, "memory_reads_set.gpu_time_elapsed") == close(NS)
    assert column(run, "render_metrics_basic_set.gpu_time_elapsed") == close(NS)


def test_lines_average_their_rows_by_time(count):
    run = count("gpu_busy,draws_seen", (*EVERY_FRAME, "--by", "group"), vendors=INTEL)
    busy = sum(ns * percent for ns, percent in zip(NS, BUSY)) / sum(NS)
    assert f"gpu_busy {busy:.1f}   draws_seen 5.50\n" in run.stderr


@each_vendor
def test_a_span_and_its_counters_share_one_batch(count, vendors):
    assert count("gpu_busy", vendors=vendors).truth.facts["split_monitors"] == 0


@pytest.mark.parametrize("renderer, is_told", [("Mesa Intel(R) Arc", True), ("Fake GPU", False)])
def test_a_missing_intel_counter_names_the_sysctl(count, renderer, is_told):
    run = count("eu_active", vendors=INTEL, renderer=renderer)
    assert ("perf_stream_paranoid" in run.stderr) == is_told


@each_vendor
def test_handles_are_pooled(count, vendors):
    run = count("gpu_busy", vendors=vendors, latency_frames=3, frames=1000)
    assert run.truth.facts["monitors_made"] <= 4 * 6


def test_too_few_handles_leave_estimates(count):
    run = count("draws_seen", vendors=INTEL, most_monitors=5, latency_frames=2, frames=200)
    assert column(run, "draws_seen")[:2] == close(CALLS[:2])


@each_vendor
@pytest.mark.parametrize("error", [0, 0x505])
def test_a_refusal_stays_hidden_and_timing_goes_on(count, vendors, error):
    run = count("gpu_busy", vendors=vendors, unit_busy=1, error=error)
    run.assert_all_measured()
    assert run.stderr.count("refuses to count") == 1
    assert run.row(program=1)["counters"] == {}


@each_vendor
def test_the_programs_error_is_kept(count, vendors):
    assert column(count("gpu_busy", vendors=vendors, error=0x503), "gpu_busy") == close(BUSY)


@each_vendor
def test_the_program_gets_the_hardware_when_it_asks(count, vendors):
    run = count("gpu_busy", vendors=vendors, own_from=20)
    run.assert_all_measured()
    assert run.stderr.count("uses the hardware's counters itself") == 1
    assert column(run, "gpu_busy") == close(BUSY)


@each_vendor
@pytest.mark.parametrize("own_context", [0, 1], ids=["same_context", "another_context"])
def test_live_tables_drop_a_counter_that_has_ended(count, vendors, own_context):
    run = count("gpu_busy", (*EVERY_FRAME, "-p", "10"), vendors=vendors, own_from=15,
                own_context=own_context)
    assert run.stderr.count("uses the hardware's counters itself") == 1
    tables = run.stderr.split("fips: frames ")[1:]
    assert ["gpu_busy 70" in table.split("fips: whole")[0] for table in tables] == [
        True, True, False, False]


def test_an_unknown_name_gets_the_nearest(count):
    run = count("gpu_bussy,draws_seen,Intel_HD.GpuTime", vendors=INTEL)
    run.assert_all_measured()
    assert "no counter 'gpu_bussy'; nearest: gpu_busy, " in run.stderr
    assert "no counter 'intel_hd.gputime'; nearest: gpu_time_elapsed, " in run.stderr
    assert column(run, "draws_seen") == close(CALLS)


def test_a_driver_without_counters_says_so(play):
    run = play("plain", options=("--counters", "overdraw", *EVERY_FRAME))
    run.assert_all_measured()
    assert run.stderr.count("no counter 'overdraw'; this context offers none") == 1


@pytest.mark.parametrize("vendors, some", [
    (INTEL, {"render_metrics_basic_set.gpu_time_elapsed", "memory_reads_set.gpu_time_elapsed"}),
    (AMD, {"core.gpu_busy", "memory.bytes_read"})])
def test_all_that_is_listed_can_be_measured(count, tmp_path, vendors, some):
    for name in "libEGL.so.1", "libGL.so.1", "libOpenGL.so.0":
        (tmp_path / name).symlink_to(harness.need_built("fake/libfake-libegl.so"))
    env = {"LD_LIBRARY_PATH": f"{tmp_path}:{harness.BUILD}/test/fake", "FAKE_VENDORS": vendors}
    listed, text = (harness.run(harness.FIPS, "counters", "-f", form, env=env)
                    for form in ("json", "text"))
    assert listed.stderr == text.stderr == ""
    offered = json.loads(listed.stdout)["counters"]
    assert [(counter["set"], counter["name"]) for counter in offered] == [
        (part.split()[0], name) for part in text.stdout.split("\n\n")
        for name in re.findall(r"^  (\w+)", part, re.M)]

    kinds = {f"{counter['set']}.{counter['name']}": counter["kind"] for counter in offered}
    assert some <= set(kinds)
    run = count(",".join(kinds), vendors=vendors, frames=100)
    assert "warning" not in run.stderr
    assert {name: column["kind"] for name, column in run.report["row_counters"].items()} == kinds


def test_sets_that_both_extensions_offer_are_listed_once(count):
    run = count("render_metrics_basic_set.gpu_busy,core.gpu_busy", vendors=INTEL | AMD)
    assert list(run.report["row_counters"]) == ["render_metrics_basic_set.gpu_busy"]
