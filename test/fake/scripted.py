"""Runs scenarios on the fake driver, and compares fips's reports with the driver's ledger."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

import pytest

import harness

WORKLOAD = harness.BUILD / "test/fake/fake-workload"
EVERY_FRAME = ("--sample", "1")
NS_PER_MS = 1e6

each_method = pytest.mark.parametrize("method", harness.METHODS)
each_query_method = pytest.mark.parametrize("method", ["elapsed", "timestamp"])


def exactly(value):
    """Equal but for the rounding of doubles."""
    return pytest.approx(value, rel=1e-12, abs=1e-9)


@dataclass
class Truth:
    """What the workload says really happened."""
    facts: dict = field(default_factory=dict)
    frames: list = field(default_factory=list)
    accounts: list = field(default_factory=list)
    scene_ends: list = field(default_factory=list)

    @classmethod
    def parse(cls, output):
        truth = cls()
        keep = {"fact": truth.facts.update, "frame": truth.frames.append,
                "account": truth.accounts.append, "scene_end": truth.scene_ends.append}
        for line in output.splitlines():
            (kind, record), = json.loads(line).items()
            keep[kind](record)
        return truth

    def total(self, figure):
        return sum(account[figure] for account in self.accounts)


def command(scenario, **settings):
    return [WORKLOAD, scenario, *(f"{name}={value}" for name, value in settings.items())]


def run_bare(scenario, **settings):
    result = harness.run(*command(scenario, **settings))
    assert result.returncode == 0, result.stderr
    return Truth.parse(result.stdout)


def by_row(entries):
    """Groups (op, program, figures). One program number has an entry for each share group and link,
    but fixed function and the other ops may be split in any way, so those are summed."""
    groups = defaultdict(list)
    for op, program, figures in entries:
        groups[op, program].append(figures)
    return {(op, program): sorted(group) if program else [tuple(map(sum, zip(*group)))]
            for (op, program), group in groups.items()}


@dataclass
class Run(harness.Profiled):
    truth: Truth

    def gpu_rows(self):
        return [row for row in self.report["rows"]
                if row["op"] not in ("compile", "map_buffer", "sync", "swap")]

    def total_ns(self, row, figure):
        assert row[figure] is not None, row
        return round(self.total(row, figure) * NS_PER_MS)

    def assert_rows(self, reported, true):
        """Compares each row's calls and `reported(row)` with its account's and `true(account)`."""
        assert self.truth.accounts
        rows = by_row((row["op"], row.get("program") or 0,
                       (round(self.total(row, "calls")), reported(row))) for row in self.gpu_rows())
        accounts = by_row((account["op"], account["program"], (account["calls"], true(account)))
                          for account in self.truth.accounts)
        assert rows == accounts

    def assert_exact(self):
        """Every row's calls and GPU time are right, to the nanosecond."""
        # The serial method counts the time inside a call, where a software renderer does its work.
        serial = self.report["method"] == "serial"
        self.assert_rows(lambda row: self.total_ns(row, "gpu_ms"),
                         lambda account: account["gpu_ns"] + serial * account["cpu_ns"])

    def assert_all_measured(self):
        """Exact, and with no help from estimates."""
        self.assert_exact()
        assert self.report["dropped_spans"] == 0


def run_profiled(capture, scenario, method="auto", options=EVERY_FRAME, **settings):
    profiled = harness.profile(capture, *command(scenario, **settings),
                               options=("--method", method, *options))
    truth = Truth.parse(profiled.stdout)
    assert truth.facts["waits"] == 0
    return Run(**vars(profiled), truth=truth)
