"""fips oa against IGT's i915-perf-reader, on the same files."""

import re
from collections import Counter

import pytest

from harness import need_program, run
from oa.recordings import BROADWELL, DG2, HASWELL, SKYLAKE, TIGER_LAKE, Recorder

# The reader prints only metrics. These are one raw value each.
HASWELL_METRICS = {"GpuCoreClocks": "clock", "VsThreads": "A5", "HsThreads": "A10",
                   "DsThreads": "A15", "CsThreads": "A20", "GsThreads": "A25", "PsThreads": "A30"}
LATER_METRICS = {"GpuCoreClocks": "clock", "VsThreads": "A1", "HsThreads": "A2", "DsThreads": "A3",
                 "CsThreads": "A4", "GsThreads": "A5", "PsThreads": "A6"}


def ask_reader(path, metrics, *options):
    """For each run of one context: its id, and the metrics of the run and then of each pair."""
    result = run(need_program("i915-perf-reader"), "-c", ",".join(metrics), *options, path)
    assert result.returncode == 0, result.stderr
    runs = []
    for context, text in re.findall(r"hw_id=(\w+)(.*?)(?=^Time:|\Z)", result.stdout, re.S | re.M):
        blocks = [{name: float(value) for name, value in re.findall(r"   (\w+): (\S+)", block)}
                  for block in text.split(" report")]
        runs.append((None if context == "0xffffffff" else int(context, 16), blocks))
    return runs


@pytest.mark.parametrize("format_id, device", [
    (5, HASWELL), (10, BROADWELL), (10, SKYLAKE), (10, TIGER_LAKE), (12, DG2)])
def test_pairs(decode, path, format_id, device):
    # From gen12 the reader ignores the context-valid bit, and knows idle only by the kernel's id.
    idle = 0xffffffff if device in (TIGER_LAKE, DG2) else None
    # It cannot place timestamps that wrap; all else does.
    gpu = Recorder(format_id, device, timestamp=1000).play([1, 1, 2, idle, idle, 1, 3, 3, 3, 1])
    ours = decode(gpu.finish())["pairs"]
    metrics = HASWELL_METRICS if device == HASWELL else LATER_METRICS
    runs = ask_reader(path, [*metrics, "GpuBusy", "GpuTime"], "--reports")
    theirs = [(context, pair) for context, blocks in runs for pair in blocks[1:]]
    assert len(ours) == len(theirs) == 9
    for pair, (context, expected) in zip(ours, theirs):
        assert pair["context"] == context
        assert {metric: pair["deltas"][name] for metric, name in metrics.items()} == {
            metric: expected[metric] for metric in metrics}
        assert pair["gpu_busy_percent"] == pytest.approx(expected["GpuBusy"], rel=1e-6, abs=1e-5)
        assert pair["time_ns"] == (None if device == DG2 else expected["GpuTime"])


def test_contexts(decode, path):
    # The reader subtracts a run's two ends, so a run must stay within one turn of a counter.
    contexts = [1, 1, 1, 2, None, None, 2, 2, 1, 3, 3, 1, 1]
    result = decode(Recorder(10, timestamp=1000).play(contexts, most=2**30).finish())
    theirs = Counter()
    for context, (metrics,) in ask_reader(path, LATER_METRICS):
        theirs.update({(context, LATER_METRICS[name]): value for name, value in metrics.items()})
    assert theirs == {(row["context"], name): row["totals"][name]
                      for row in result["contexts"] for name in LATER_METRICS.values()}
