"""How often --why and --try are right about the planted draws of test/experiments, and their cost.
"""

import os
import time
from statistics import median
from typing import Any

from rig import Environment, Rig, against, heading, row, run, run_json

STAGES = ["vertex", "fill", "shading", "texture"]
FRAMES = 250
RUNS, TRIALS, BARE_RUNS = 20, 5, 3


def _program(rig: Rig, *draws: str) -> list[object]:
    return [rig.build / "test/experiments/planted", "core", *draws, f"frames={FRAMES}"]


def _profile(rig: Rig, driver: Environment, options: list[str],
             program: list[object]) -> tuple[Any, float]:
    """The report, and the run's seconds."""
    capture = rig.scratch / "experiments.jsonl"
    capture.unlink(missing_ok=True)
    start = time.monotonic()
    run([*rig.fips.prefix, "-o", capture, *options, *program], driver)
    seconds = time.monotonic() - start
    return run_json([*rig.fips.prefix, "report", capture, "--format", "json"]), seconds


def _bare_seconds(driver: Environment, program: list[object]) -> float:
    start = time.monotonic()
    # The program draws all its frames only if it expects a capture.
    run(program, {**driver, "FIPS_OUTPUT": os.devnull})
    return time.monotonic() - start


def _is_right(report: Any) -> bool:
    found = {it["label"]: it["why"]["stage"] for it in report["rows"] if "why" in it}
    return found == dict(zip(STAGES, STAGES))


def _halve_loop(rig: Rig, driver: Environment) -> list[float | None]:
    program = _program(rig, "shading")
    _profile(rig, driver, [], program)
    source = run([*rig.fips.prefix, "report", rig.scratch / "experiments.jsonl", "--shader",
                  "shading"])
    edit = rig.scratch / "half.frag"
    edit.write_text(source.replace("i < 80", "i < 40"))
    reports = [_profile(rig, driver, ["--try", f"shading={edit}"], program)[0]
               for _ in range(TRIALS)]
    return [report["trials"][0]["change_percent"] for report in reports]


def experiments(rig: Rig) -> None:
    heading(f"Experiments within {FRAMES} frames", "Driver",
            f"All four causes named, of {RUNS}", "Run time ÷ bare", "Target", "Its footer",
            f"Half the loop, {TRIALS} runs")
    for name, driver in rig.drivers("llvmpipe", "zink").items():
        program = _program(rig, *STAGES)
        runs, bare = [], []
        for index in range(RUNS):
            runs.append(_profile(rig, driver, ["--why"], program))
            if index % (RUNS // BARE_RUNS) == 0:
                bare.append(_bare_seconds(driver, program))
        ratio = median(seconds for _, seconds in runs) / median(bare)
        changes = [change for change in _halve_loop(rig, driver) if change is not None]
        row(name, sum(_is_right(report) for report, _ in runs), f"{ratio:.2f}", against(ratio, 1.1),
            f"{median(report['cost_percent'] for report, _ in runs):.1f}%",
            ", ".join(f"{change:.0f}%" for change in changes))
