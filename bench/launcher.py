"""What the launcher itself takes for the analysis."""

import os
import re
import subprocess
import time
from pathlib import Path

from rig import Rig, against, environment, heading, row
from simulated import gpu_rig

FRAMES = 1_000_000


def _cpu_seconds(pid: int) -> float:
    return sum(int(path.read_text().split()[0])
               for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def _core_percent(rig: Rig) -> float:
    game = gpu_rig.game(rig.build, draw_us=40, seconds=round(rig.seconds) + 2)
    variables = gpu_rig.Rig(hz=144).environment(build=rig.build)
    with subprocess.Popen([*rig.fips.prefix, *game], env=environment(variables),
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        time.sleep(1)
        before = _cpu_seconds(run.pid)
        time.sleep(rig.seconds)
        return 100 * (_cpu_seconds(run.pid) - before) / rig.seconds


def _sampling(rig: Rig, hz: int) -> tuple[float, int]:
    """The launcher's percent of a core beside four busy threads, and the capture's size."""
    capture = rig.scratch / f"sampled-{hz}.jsonl"
    game = [str(rig.build / "test/cpu/cpu-game"), "keeps_threads_busy"]
    with subprocess.Popen([*rig.fips.prefix[:1], "--cpu", str(hz), "-o", str(capture), *game],
                          env=environment(), stderr=subprocess.DEVNULL) as run:
        time.sleep(1)
        before = _cpu_seconds(run.pid)
        time.sleep(8)
        percent = 100 * (_cpu_seconds(run.pid) - before) / 8
    return percent, capture.stat().st_size


def _peak_mb(rig: Rig) -> tuple[float, int]:
    """With the frames that the report lacks. The fake driver makes frames as fast as it can."""
    workload = [str(rig.build / "test/fake/fake-workload"), "gpu_bound", f"frames={FRAMES}"]
    log, peak_kib = rig.scratch / "launcher.log", 0
    with log.open("w") as file, subprocess.Popen(
            [*rig.fips.prefix, *workload], env=environment(), stdout=subprocess.DEVNULL,
            stderr=file) as run:
        while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{run.pid}/status").read_text()):
            peak_kib = int(found[1])
            time.sleep(0.01)
    lost = re.search(r"this report lacks (\d+) frames", log.read_text())
    return peak_kib * 1024 / 1e6, int(lost[1]) if lost else 0


def launcher(rig: Rig) -> None:
    heading("The launcher", "Measure", "Figure", "Target")
    if not gpu_rig.what_is_missing(rig.build):
        percent = _core_percent(rig)
        row("CPU time at 144 fps", f"{percent:.2f}% of a core", against(percent, 2))
    # On fewer cores, a higher rate gives as many samples as four would.
    percent, size = _sampling(rig, 251 * 4 // min(len(os.sched_getaffinity(0)), 4))
    row("CPU time with four busy threads", f"{percent:.2f}% of a core", against(percent, 3))
    growth = size / _sampling(rig, 0)[1]
    row("Their capture at 60 fps, against one without samples", f"{growth:.2f}",
        against(growth, 1.5))
    megabytes, lost = _peak_mb(rig)
    row(f"Resident memory over {FRAMES:,} frames, of which it missed {lost:,}",
        f"{megabytes:.0f} MB", against(megabytes, 100))
