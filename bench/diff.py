"""How often `fips diff --fail-above 10` catches a dearer shader, and how often it cries wolf."""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from rig import Rig, heading, row, run

TRIES = 20
FRAMES = 200
MORE_STEPS = 11  # on top of 40 and a draw's fixed cost, which is about 4
CASES = {"25% dearer by an edit": (MORE_STEPS, 0), "25% dearer by a uniform": (0, MORE_STEPS),
         "the same": (0, 0)}


def _record(rig: Rig, name: str, steps: tuple[int, int]) -> Path:
    capture = rig.scratch / f"{name}.jsonl"
    run([*rig.fips.prefix, "-q", "--sample", 1, "-o", capture,
         rig.build / "bench/diff-workload", FRAMES, *steps])
    return capture


def _compare(rig: Rig, before: Path, after: Path) -> Any:
    command = [*rig.fips.prefix, "diff", str(before), str(after), "--fail-above=10", "-fjson"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def _subject(found: Any) -> Any:
    shaders = [entry for entry in found["rows"] if entry["op"] == "shader"]
    return sorted(shaders, key=lambda entry: int(entry["after"]["program"]))[1]


def _print_row(case: str, results: list[Any]) -> None:
    failures = sum(found["fails"] for found in results)
    is_dearer = any(CASES[case])
    target, met = (f"≥ {TRIES - 1}", failures >= TRIES - 1) if is_dearer else ("≤ 1", failures <= 1)
    changes = [_subject(found)["change_percent"] for found in results]
    totals = [found["gpu"]["change_percent"] for found in results]
    row(case, f"{failures} of {TRIES}", target + ("" if met else " MISSED"),
        f"{statistics.median(changes):+.1f}% ({min(changes):+.1f} to {max(changes):+.1f})",
        f"{min(totals):+.0f}% to {max(totals):+.0f}%")


def diff(rig: Rig) -> None:
    heading("fips diff --fail-above 10, one capture a side", "A quarter of the frame",
            "Exits 1", "Target", "Its change: median (range)", "GPU time as measured")
    results: dict[str, list[Any]] = {case: [] for case in CASES}
    for _ in range(TRIES):
        before = _record(rig, "before", (0, 0))
        for case, steps in CASES.items():
            results[case].append(_compare(rig, before, _record(rig, "after", steps)))
    for case, found in results.items():
        _print_row(case, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build directory")
    build = parser.parse_args().build.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        diff(Rig(build, Path(scratch), rounds=TRIES, seconds=0))


if __name__ == "__main__":
    main()
