"""What fips adds to one call, against a driver that does nothing."""

import re
import shutil
import sys
from dataclasses import dataclass
from statistics import median

from rig import Environment, Rig, against, heading, row, run_json


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    most_instructions: int  # CI holds every case to this; the draws' figure is a promise
    most_ns: float | None = None
    timed: bool = False
    launched: bool = False


CASES = [
    Case("draw_arrays", "glDrawArrays, untimed frame", 40, 5),
    Case("draw_elements", "glDrawElements, untimed frame", 40, 5),
    Case("draw_instanced", "glDrawElementsInstanced, untimed frame", 40, 5),
    Case("uniform", "glUniform4fv", 30),
    Case("bind_texture", "glBindTexture", 40),
    Case("enable", "glEnable", 15),
    Case("viewport", "glViewport, which only an audit clocks", 8),
    Case("line_width", "glLineWidth, which has no hooks", 4),
    Case("switch_and_draw", "glUseProgram and a draw, untimed frame", 140),
    Case("same_and_draw", "The same in a timed frame, within one span", 270, timed=True),
    Case("boundary", "The same in a timed frame, each a span of its own", 600, timed=True),
    Case("frame", "A frame of one draw", 11500),
    Case("frame_after_many_programs", "The same after 10,000 other programs", 11500),
    Case("frame", "A frame of one draw, under the launcher", 12500, launched=True),
]


def _variables(rig: Rig, case: Case) -> Environment:
    return {**({} if case.launched else rig.preload), "FIPS_INTERVAL": "1000",
            "FIPS_SAMPLE": "1" if case.timed else "1000000000"}


def _prefix(rig: Rig, case: Case) -> list[str]:
    return rig.fips.prefix if case.launched else []


def _instructions(rig: Rig, case: Case) -> float:
    profile = rig.scratch / "callgrind.out"
    per_step: list[float] = []
    for function in ("run_wrapped", "run_direct"):
        result = run_json([*_prefix(rig, case), "valgrind", "--tool=callgrind",
                           f"--callgrind-out-file={profile}", f"--toggle-collect={function}",
                           rig.build / "bench/calls", case.name, 4], _variables(rig, case))
        total = re.search(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)
        assert total
        per_step.append(int(total[1]) / result["steps"])
    return per_step[0] - per_step[1]


def _nanoseconds(rig: Rig) -> dict[str, float]:
    """The cases take turns, since the machine's speed drifts."""
    turns = [{case.title: run_json([*_prefix(rig, case), rig.build / "bench/calls", case.name, 51],
                                   _variables(rig, case))["ns"] for case in CASES}
             for _ in range(3 * rig.rounds)]
    return {case.title: median(turn[case.title] for turn in turns) for case in CASES}


def calls(rig: Rig) -> None:
    heading("Added to one call", "Call", "ns", "Target", "Instructions", "Limit")
    counts = _counts(rig) if shutil.which("valgrind") else {}
    times = _nanoseconds(rig)
    for case in CASES:
        ns, count = times[case.title], counts.get(case)
        row(case.title, f"{ns:.1f}", against(ns, case.most_ns),
            *(("", "") if count is None else (count, against(count, case.most_instructions))))
    by_name = {case.name: times[case.title] for case in CASES}
    boundary_ns = by_name["boundary"] - by_name["same_and_draw"]
    row("A boundary: the difference of the two timed cases", f"{boundary_ns:.1f}",
        against(boundary_ns, 50), "", "")


def _counts(rig: Rig) -> dict[Case, int]:
    """Less each step's share of the swap that follows 2,000 of them."""
    raw = {case: _instructions(rig, case) for case in CASES}
    swap = next(count for case, count in raw.items() if case.name == "frame") / 2000
    return {case: max(round(count - swap), 0) for case, count in raw.items()}


def instructions(rig: Rig) -> None:
    """Counts are exact on any machine, so this section can fail a build."""
    heading("Instructions added to one call", "Call", "Instructions", "Limit")
    counts = _counts(rig)
    for case, count in counts.items():
        row(case.title, count, against(count, case.most_instructions))
    if any(count > case.most_instructions for case, count in counts.items()):
        sys.exit("a call has become more expensive than its limit")
