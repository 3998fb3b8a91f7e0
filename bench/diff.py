"""How often `fips diff` catches a more expensive shader, and how often it raises a false alarm."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from rig import Rig, heading, row, run

PAIRS, DEMO_PAIRS = 100, 20
FRAMES = 300
# On top of 40 and a draw's fixed cost, which is about 4. Steps passed as a uniform are harder to
# catch than an edit, since nothing marks the row as changed.
MORE_STEPS = 11
LEAST_CATCHES, MOST_ALARMS = 90, 2


def _record(rig: Rig, name: str, more_steps: int) -> Path:
    capture = rig.scratch / f"{name}.jsonl"
    if not capture.exists():
        run([*rig.fips.prefix, "-q", "-o", capture,
             rig.build / "bench/diff-workload", FRAMES, 0, more_steps])
    return capture


def _compare(rig: Rig, before: Path, after: Path) -> Any:
    command = [*rig.fips.prefix, "diff", str(before), str(after), "--fail-above=10", "-fjson"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def _subject(found: Any) -> Any:
    shaders = [entry for entry in found["rows"] if entry["op"] == "shader"]
    return sorted(shaders, key=lambda entry: int(entry["after"]["program"]))[1]


def _print_row(case: str, results: list[Any], target: str, allowed: range) -> None:
    failures = sum(found["fails"] for found in results)
    changes = [_subject(found)["net"]["change_percent"] for found in results]
    totals = [found["gpu"]["change_percent"] for found in results]
    row(case, f"{failures} of {PAIRS}", target + ("" if failures in allowed else " MISSED"),
        sum(found["gate"] == "inconclusive" for found in results),
        sum(found["verdict"] in ("slower", "faster", "mixed") for found in results),
        f"{statistics.median(changes):+.1f}% ({min(changes):+.1f} to {max(changes):+.1f})",
        f"{min(totals):+.0f}% to {max(totals):+.0f}%")


def diff(rig: Rig) -> None:
    heading("fips diff --fail-above 10, one default capture a side", "A quarter of the frame",
            "Exits 1", "Target", "Not judged", "Says it moved",
            "Its change less drift: median (range)", "GPU time as measured")
    slower, same = [], []
    before = _record(rig, "first", 0)
    for pair in range(PAIRS):
        slower.append(_compare(rig, before, _record(rig, f"slower-{pair}", MORE_STEPS)))
        after = _record(rig, f"same-{pair}", 0)
        same.append(_compare(rig, before, after))
        before = after
    _print_row("25% slower", slower, f"≥ {LEAST_CATCHES}", range(LEAST_CATCHES, PAIRS + 1))
    _print_row("the same", same, f"≤ {MOST_ALARMS}", range(MOST_ALARMS + 1))
    print(f"\nLoad average: {os.getloadavg()[1]:.1f} on {os.cpu_count()} cores")


def _record_demo(rig: Rig, name: str, octaves: int) -> Path:
    capture = rig.scratch / f"{name}.jsonl"
    if not capture.exists():
        run([*rig.fips.prefix, "-q", "-o", capture, rig.build / "demo/fips-demo", 3, octaves])
    return capture


def demo(rig: Rig) -> None:
    heading("fips diff in scripts/demo, where only the water is edited", "Pairs",
            "The water is faster", "Another row is slower or faster", "Target")
    found = alarms = 0
    for pair in range(1, DEMO_PAIRS + 1):
        rows = _compare(rig, _record_demo(rig, f"old{pair}", 24),
                        _record_demo(rig, f"new{pair}", 12))["rows"]
        found += any(entry["edited"] and entry["verdict"] == "faster" for entry in rows)
        alarms += any(not entry["edited"] and entry["verdict"] in ("slower", "faster")
                      for entry in rows)
    row(str(DEMO_PAIRS), found, alarms, "≤ 1" + (" MISSED" if alarms > 1 else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build directory")
    parser.add_argument("--captures", type=Path, help="keep the captures there, and use them again")
    parser.add_argument("--demo", action="store_true", help="compare runs of the demo instead")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(arguments.build.resolve(), arguments.captures or Path(scratch), PAIRS, seconds=0)
        (demo if arguments.demo else diff)(rig)


if __name__ == "__main__":
    main()
