"""Draining a frame moves a wait from the next frame into it, which is no hitch."""

import json

import pytest

import harness
from capture.synthetic import MS, cell, frame, name, process, row, write


def pipelined(number):
    """Frames of 10 ms, 8 of them waiting. Every twentieth is drained."""
    moved = {0: {"early_wait_ns": 8 * MS}, 1: {"spared_wait_ns": 8 * MS}}.get(number % 20, {})
    wait_ms = {0: 16, 1: 0}.get(number % 20, 8)
    return frame(number, [cell(1, 8)], ms=2 + wait_ms, account=[2 * MS, 0, 0, wait_ms * MS, 0, 0],
                 has_gpu_time=True, gpu_ns=8 * MS, **moved)


def test_reports_move_the_wait_back(tmp_path):
    capture = write(tmp_path / "capture.jsonl", [
        process(), name(1, number=7, hash=9), row(1, shader=1), *map(pipelined, range(2, 202))])
    report = harness.read_report(capture)
    assert not report["hitches"]
    assert [report["frame_ms"][key] for key in ("mean", "max")] == pytest.approx([10, 10], abs=0.1)


def test_the_demo_records_it_in_pairs(profile):
    run = profile(harness.BUILD / "demo/fips-demo", 0.5, options=("--sample", 4),
                  env=harness.DRIVERS["llvmpipe"])
    records = list(map(json.loads, run.capture.read_text().splitlines()))
    early, spared = ([record[key] for record in records if key in record]
                     for key in ("early_wait_ns", "spared_wait_ns"))
    assert 0 < sum(spared) <= sum(early)
    assert all(record["timed"] for record in records if "early_wait_ns" in record)
