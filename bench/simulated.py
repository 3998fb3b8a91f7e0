"""What fips costs on Mesa's hardware drivers, over the simulated GPU of docs/internals/test-rig.md.

As in overhead.py, the bare and the profiled copy run at the same time on one core.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from overhead import EAGER_SECONDS, footer_cell, reported_percent, spread
from rig import BARE, Profiler, Rig, against, environment, heading, row

sys.path.append(str(Path(__file__).resolve().parent.parent / "test"))
import gpu_rig as gpu_rig  # noqa: E402


@dataclass(frozen=True)
class Game:
    title: str
    options: dict[str, int]
    frame_ms: float  # roughly
    glthread: bool = False


MANY_DRAWS = {"draws": 3000, "draw_us": 1, "cpu_us": 5000}
GAMES = [
    Game("3,000 draws, CPU-bound", MANY_DRAWS, 7),
    Game("The same under glthread", MANY_DRAWS, 7, glthread=True),
    Game("The same with 54,000 state calls", {**MANY_DRAWS, "state_calls": 6}, 8),
    Game("1 ms frames", {"draws": 60, "draw_us": 5, "cpu_us": 900}, 1),
]
SUBMIT_CPU_US = 20  # An assumed cost in the kernel, so that our flushes are not free.


def _play(rig: Rig, driver: str, game: Game, profiler: Profiler) -> subprocess.Popen[str]:
    gpu = gpu_rig.Rig(driver, glthread=game.glthread, submit_cpu_us=SUBMIT_CPU_US)
    # Each copy has half of the core, so this warm-up lasts for twice fips's eager seconds.
    command = gpu_rig.game(rig.build, **game.options, seconds=round(rig.seconds),
                           warm_up=round(1000 * EAGER_SECONDS / game.frame_ms))
    core = str(max(os.sched_getaffinity(0)))
    return subprocess.Popen(["taskset", "-c", core, *profiler.prefix, *command], text=True,
                            env=environment(gpu.environment(build=rig.build)),
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def _pair(rig: Rig, driver: str, game: Game) -> tuple[Any, Any, float]:
    copies = [_play(rig, driver, game, profiler) for profiler in (BARE, rig.fips)]
    (bare, _), (profiled, report) = [copy.communicate() for copy in copies]
    return gpu_rig.truth(bare), gpu_rig.truth(profiled), reported_percent(report, live=True) or 0


def simulated(rig: Rig) -> None:
    if missing := gpu_rig.what_is_missing(rig.build):
        print(f"\nThe section `simulated` needs {missing}.")
        return
    heading("On a simulated GPU: CPU time of all threads ÷ bare, once settled", "Driver", "Game",
            "Median (range)", "Target", "Submissions a frame", "Its footer")
    for driver in gpu_rig.DRIVERS:
        for game in GAMES:
            pairs = [_pair(rig, driver, game) for _ in range(rig.rounds)]
            ratios = [profiled["cpu_ms"] / bare["cpu_ms"] for bare, profiled, _ in pairs]
            before = median(bare["submissions"] for bare, _, _ in pairs)
            after = median(profiled["submissions"] for _, profiled, _ in pairs)
            row(driver, game.title, spread(ratios), against(median(ratios), 1.01),
                f"{after:.1f} for {before:.1f}",
                footer_cell(median(pair[2] for pair in pairs), median(ratios)))
