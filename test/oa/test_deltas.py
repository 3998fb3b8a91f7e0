"""What fips oa finds, against what the generated GPU did."""

import pytest

from oa.recordings import (BROADWELL, BUFFER_LOST, FORMATS, HASWELL, HZ, REPORT_LOST, SKYLAKE,
                           SWITCH, TIGER_LAKE, UNDEFINED, Recorder, record)


def total(steps):
    return {name: sum(step[name] for step in steps) for name in steps[0]}


def contexts_of(result):
    return [pair["context"] for pair in result["pairs"]]


@pytest.mark.parametrize("format_id", FORMATS)
def test_every_counter_across_wraps(decode, format_id):
    gpu = Recorder(format_id, metric_set=b"ComputeBasic").play([1] * 20)
    assert all(gpu.values[name] > 2**bits for name, bits in gpu.bits.items())
    hidden = UNDEFINED if gpu.device == HASWELL else ()
    steps = [{name: step[name] for name in step if name not in hidden} for step in gpu.steps]
    result = decode(gpu.finish())
    assert [pair["deltas"] for pair in result["pairs"]] == steps
    assert result["totals"] == total(steps)
    assert (result["format"], result["format_id"]) == (gpu.format.name, format_id)
    assert (result["report_count"], result["pair_count"]) == (20, 19)
    assert result["gpu_busy_percent"] is None and result["error"] is None


def test_edges_of_the_widths(decode):
    gpu = Recorder(10).report()
    gpu.values.update(A0=2**40 - 1, A1=2**32 - 1, A2=5, A3=7, A32=2**32 - 1, B0=0)
    gpu.report().advance(A0=1, A1=1, A2=2**32, A3=2**40 - 1, A32=1, B0=2**32 - 1, C7=0).report()
    assert decode(gpu.finish())["pairs"][1]["deltas"] == gpu.steps[0]


def test_times_are_exact_over_an_hour(decode):
    result = decode(Recorder(10).play([1] * 1201, timestamp=3 * HZ + 1).finish())
    assert result["time_ns"] == 3600 * 10**9 + 100_000
    assert result["pairs"][600]["start_ns"] == 1800 * 10**9 + 50_000
    assert result["pairs"][600]["time_ns"] == 3 * 10**9 + 83
    assert result["notes"] == []


@pytest.mark.parametrize("format_id, options, why", [
    (11, {}, "unconfirmed"), (12, {}, "unconfirmed"),
    (10, {"hz": 0}, "0 Hz"), (10, {"hz": 2**64 - 1}, "implausible")])
def test_time_is_never_guessed(decode, oa, format_id, options, why):
    data = Recorder(format_id, **options).play([1, 1], timestamp=1001).finish()
    result = decode(data)
    assert result["totals"]["timestamp"] == 1001
    assert result["time_ns"] is result["pairs"][0]["start_ns"] is None
    assert why in result["notes"][0]
    assert " ms" not in oa(data).stdout


@pytest.mark.parametrize("format_id, busy, clock", [(5, "A41", "C2"), (10, "A0", "clock")])
def test_busy_is_weighted_by_clocks(decode, format_id, busy, clock):
    gpu = Recorder(format_id).report()
    for busy_clocks, clocks in (1000, 1000), (0, 3000), (0, 0):
        gpu.advance(**{busy: busy_clocks, clock: clocks}).report()
    result = decode(gpu.finish())
    assert [pair["gpu_busy_percent"] for pair in result["pairs"]] == [100, 0, None]
    assert (result["gpu_busy_percent"], result["totals"]["clock"]) == (25, 4000)


@pytest.mark.parametrize("format_id", [1, 2, 3, 4, 7])
def test_no_busy_without_its_counter(decode, format_id):
    result = decode(Recorder(format_id).play([1, 1]).finish())
    assert result["gpu_busy_percent"] is None
    assert ("clock" in result["totals"]) == (format_id > 2)


@pytest.mark.parametrize("device", [BROADWELL, 0x22b0, SKYLAKE, TIGER_LAKE])
def test_a_pair_belongs_to_its_first_reports_context(decode, device):
    contexts = [7, 7, 0, None, 7, 0xffffffff, 0, 9]
    gpu = Recorder(10, device).play(contexts, timestamp=100)
    result = decode(gpu.finish())
    assert contexts_of(result) == [7, 7, 0, None, 7, None, 0]
    assert [(row["context"], row["pair_count"], row["totals"]) for row in result["contexts"]] == [
        (context, len(pairs), total([gpu.steps[i] for i in pairs]))
        for context, pairs in [(7, [0, 1, 4]), (0, [2, 6]), (None, [3, 5])]]


def test_gen12_5_names_a_context_only_when_it_switches(decode):
    gpu = Recorder(12).report(5, valid=False)
    gpu.report(7, reason=SWITCH).report(0xbad, valid=False)
    gpu.report(7, valid=False, reason=SWITCH).report(7, valid=False)
    gpu.report(8, reason=SWITCH).add(BUFFER_LOST).report(8, valid=False).report(8, valid=False)
    assert contexts_of(decode(gpu.finish())) == [None, 7, 7, None, None, None]


def test_haswell_has_no_contexts(decode):
    result = decode(Recorder(5).play([1, 2, 3]).finish())
    assert result["contexts"] == [] and contexts_of(result) == [None, None]


def test_contexts_past_the_limit_are_summed(decode):
    gpu = Recorder(7).play([*range(16390), 3, None, 3], timestamp=1)
    result = decode(gpu.finish(), "--totals")
    pairs = {row["context"]: row["pair_count"] for row in result["contexts"]}
    assert (len(pairs), pairs["other"], pairs[3], pairs[None]) == (16386, 6, 2, 1)
    assert result["totals"] == total(gpu.steps)
    assert "16384" in result["notes"][0]


def test_a_lost_report_is_bridged(decode):
    gpu = Recorder(10).play([1, 1]).advance(most=1000).add(REPORT_LOST).advance(most=1000)
    result = decode(gpu.play([1, 1]).finish())
    assert result["totals"] == total(gpu.steps)
    assert [pair["reports_lost"] for pair in result["pairs"]] == [False, True, False]
    assert (result["report_lost_count"], result["buffer_lost_count"]) == (1, 0)
    assert "1 report-lost record:" in result["notes"][0]


def test_a_lost_buffer_is_left_out(decode):
    gpu = Recorder(10).add(BUFFER_LOST).play([1, 1], timestamp=HZ)
    gpu.advance(timestamp=2 * HZ).add(BUFFER_LOST + REPORT_LOST).play([2, 2], timestamp=HZ)
    result = decode(gpu.finish())
    assert result["totals"] == total(gpu.steps[::2])
    assert [(pair["report"], pair["start_ns"], pair["context"], pair["reports_lost"])
            for pair in result["pairs"]] == [(0, 0, 1, False), (2, 3 * 10**9, 2, False)]
    assert (result["time_ns"], result["buffer_lost_count"]) == (2 * 10**9, 2)
    assert "2 buffer-lost records" in result["notes"][1]


WRAP = "1 pair lasted long enough for a 32-bit counter to wrap unseen"
NO_TIMES = "no times: the length of a tick in this format is unconfirmed"


@pytest.mark.parametrize("format_id, seconds, notes", [
    (10, 3.8, []), (10, 4, [WRAP]), (12, 4, [NO_TIMES, WRAP]), (5, 0.09, []), (5, 0.1, [WRAP])])
def test_a_pair_that_could_hide_a_wrap_is_noted(decode, format_id, seconds, notes):
    # 2^32 clocks take 3.9 s at the header's 1.1 GHz, and Haswell's counters count 40 in each.
    recording = Recorder(format_id).play([1, 1], timestamp=round(seconds * HZ)).finish()
    assert decode(recording)["notes"] == notes


def test_unknown_records_are_skipped(decode):
    gpu = Recorder(10).report().add(record(70000, bytes(65527))).advance().report()
    result = decode(gpu.finish())
    assert result["totals"] == gpu.steps[0]
    assert result["notes"] == ["1 record of unknown type skipped"]


@pytest.mark.parametrize("count", [0, 1])
def test_too_few_reports(decode, oa, count):
    data = Recorder(10).play([1] * count).finish()
    result = decode(data)
    assert (result["pairs"], result["report_count"]) == ([], count)
    assert result["time_ns"] is None and result["totals"] is None
    total = oa(data, "-f", "csv").stdout.splitlines()[1]
    assert total.rstrip(",") == "total,,,0,,0"
    text = oa(data).stdout
    assert "nothing was measured" in text and "A0" not in text
