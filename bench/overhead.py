"""What fips costs a whole program, beside its peers.

Runs that alternate differ by 20% on a shared machine. Copies that run at the same time on one core
meet the same noise, so their CPU time per frame can be compared to about 1%.
"""

import contextlib
import json
import os
import random
import re
import shutil
import subprocess
from dataclasses import dataclass
from statistics import median
from typing import Iterator

from rig import BARE, Environment, Profiler, Rig, against, environment, heading, row

# One thread renders, and the allocator keeps its memory: both would otherwise add noise.
KEPT_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(1 << 30), "MALLOC_TOP_PAD_": str(1 << 26)}
STEADY = {"LP_NUM_THREADS": "0", **KEPT_MEMORY}


@dataclass(frozen=True)
class Scene:
    title: str
    draws: int
    programs: int = 1
    threads: int = 1
    objects: int = 1


SWITCHING = Scene("2,000 draws, a program switch at each", 2000, 16)
ONE_PROGRAM = Scene("5,000 draws of one program", 5000)
DISTINCT = Scene("5,000 draws, each another object", 5000, objects=5000)
GROWN = [Scene("20,000 draws, a switch at each", 20000, 16),
         Scene("2,000 draws over 160 programs", 2000, 160),
         Scene("10 threads of 2,000 draws", 2000, 16, 10)]
# About glmark2's own ten seconds a scene, on a software renderer.
GLMARK2_FRAMES = {"800x600": {"build": 2000, "desktop": 200, "ideas": 2500, "jellyfish": 250},
                  "320x240": {"build": 4000, "ideas": 6000}}
TURN_SECONDS = 0.25
EAGER_SECONDS = 3  # fips may spend 5% for so long in a new scene


@dataclass(frozen=True)
class Outcome:
    cpu_per_frame: float
    reported_percent: float | None
    early_cpu_per_frame: float = 0
    settled_cpu_per_frame: float = 0


def _start(profiler: Profiler, command: list[str], variables: Environment) -> subprocess.Popen[str]:
    return subprocess.Popen(profiler.prefix + command, env=environment(variables), text=True,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def reported_percent(stderr: str, live: bool = False) -> float | None:
    """Of the whole run, or of its last live table."""
    costs = re.findall(r"fips cost ([\d.]+)%", stderr)[:-1 if live else None]
    return float(costs[-1]) if costs else None


def _on_one_core(command: list[str]) -> list[str]:
    return ["taskset", "-c", str(max(os.sched_getaffinity(0))), *command]


def play(rig: Rig, scene: Scene, profilers: list[Profiler], variables: Environment,
         seconds: float) -> list[Outcome]:
    command = [str(word) for word in (rig.build / "bench/draws", scene.draws, scene.programs,
                                      scene.threads, scene.objects)]
    copies = [_start(Profiler(p.name, _on_one_core(p.prefix)), command, variables)
              for p in profilers]
    for copy in copies:
        assert copy.stdout
        copy.stdout.readline()
    for copy in copies:
        assert copy.stdin
        print(EAGER_SECONDS, seconds, sep="\n", file=copy.stdin, flush=True)
    outcomes = []
    for copy, (stdout, stderr) in [(copy, copy.communicate()) for copy in copies]:
        if copy.returncode:
            raise subprocess.CalledProcessError(copy.returncode, copy.args, stdout, stderr)
        early, settled = [json.loads(line) for line in stdout.splitlines()[-2:]]
        outcomes.append(Outcome(
            (early["cpu"] + settled["cpu"]) / (early["frames"] + settled["frames"]),
            reported_percent(stderr), early["cpu"] / early["frames"],
            settled["cpu"] / settled["frames"]))
    return outcomes


Pairs = list[list[Outcome]]


def _ratios(pairs: Pairs, figure: str = "cpu_per_frame") -> list[float]:
    return [getattr(profiled, figure) / getattr(bare, figure) for bare, profiled in pairs]


def spread(ratios: list[float]) -> str:
    return f"{median(ratios):.3f} ({min(ratios):.2f}–{max(ratios):.2f})"


def footer_cell(reported: float, ratio: float) -> str:
    """The reported cost is honest within half a point, or a factor of 1.5, of the measured one."""
    measured = max(100 * (ratio - 1), 0)  # draining can speed llvmpipe up
    honest = abs(reported - measured) <= 0.5 or measured / 1.5 <= reported <= measured * 1.5
    return f"{reported:.1f}% for {measured:.1f}%" + ("" if honest else " DIFFERS")


def _footer(pairs: Pairs) -> str:
    return footer_cell(median(profiled.reported_percent or 0 for _, profiled in pairs),
                       median(_ratios(pairs)))


STAGES = ("Settled", "Target", f"First {EAGER_SECONDS} s", "Target", "Its footer")


def _stages(pairs: Pairs) -> list[str]:
    settled = _ratios(pairs, "settled_cpu_per_frame")
    early = median(_ratios(pairs, "early_cpu_per_frame"))
    return [spread(settled), against(median(settled), 1.01), f"{early:.3f}", against(early, 1.05),
            _footer(pairs)]


def _side_by_side(rig: Rig, scene: Scene, profiler: Profiler, rounds: int, seconds: float) -> Pairs:
    return [play(rig, scene, [BARE, profiler], STEADY, seconds) for _ in range(rounds)]


def _peer_cell(rig: Rig, scene: Scene, peer: Profiler) -> str:
    pairs = []
    for _ in range(4):
        with contextlib.suppress(subprocess.CalledProcessError):  # MangoHud crashes now and then
            pairs += _side_by_side(rig, scene, peer, 1, rig.seconds / 4)
    return f"{median(_ratios(pairs)):.2f}" if pairs else "crashed"


def cpu(rig: Rig) -> None:
    peers = rig.peers()
    heading("CPU time per frame ÷ bare: median (range)", "Scene", *STAGES,
            *(peer.name for peer in peers))
    for scene in (SWITCHING, ONE_PROGRAM):
        pairs = _side_by_side(rig, scene, rig.fips, rig.rounds, rig.seconds)
        row(scene.title, *_stages(pairs), *(_peer_cell(rig, scene, peer) for peer in peers))


def growth(rig: Rig) -> None:
    heading("The same at ten times the draws, programs and threads", "Scene", *STAGES)
    for scene in GROWN:
        row(scene.title, *_stages(_side_by_side(rig, scene, rig.fips, 3, 2 * rig.seconds)))


def draws(rig: Rig) -> None:
    heading("With --by draw: CPU time per frame ÷ bare", "Scene", "Median (range)", "Target",
            "Its footer")
    by_draw = Profiler("fips", [*rig.fips.prefix, "--by", "draw"])
    for scene in (ONE_PROGRAM, DISTINCT, SWITCHING):
        pairs = _side_by_side(rig, scene, by_draw, min(rig.rounds, 3), rig.seconds)
        ratios = _ratios(pairs)
        row(scene.title, spread(ratios), against(median(ratios), 1.10), _footer(pairs))


def honesty(rig: Rig) -> None:
    """With a large budget and rendering threads to wake, the cost stands clear of the noise."""
    heading("Reported against measured cost", "Budget", "CPU time ÷ bare", "Its footer")
    for budget in (5, 20):
        generous = Profiler("fips", [*rig.fips.prefix, "--overhead", str(budget)])
        threaded = {**STEADY, "LP_NUM_THREADS": "2"}
        pairs = [play(rig, SWITCHING, [BARE, generous], threaded, rig.seconds)
                 for _ in range(3)]
        row(f"{budget}%", spread(_ratios(pairs)), _footer(pairs))


def _take_turns(rig: Rig, scene: Scene, profilers: list[Profiler],
                variables: Environment) -> list[list[tuple[int, float]]]:
    """Each copy's frames and seconds in each turn. A copy has the whole machine during its turn,
    and turns are short and shuffled, so that all copies meet the same slow changes of speed."""
    command = [str(word) for word in (rig.build / "bench/draws", scene.draws, scene.programs,
                                      scene.threads, scene.objects)]
    copies = [_start(profiler, command, {**KEPT_MEMORY, **variables}) for profiler in profilers]
    turns: list[list[tuple[int, float]]] = [[] for _ in copies]
    for copy in copies:
        assert copy.stdout
        copy.stdout.readline()
    for _ in range(round(rig.rounds * rig.seconds / 2 / TURN_SECONDS)):
        for copy, own in random.sample(list(zip(copies, turns)), len(copies)):
            assert copy.stdin and copy.stdout
            print(TURN_SECONDS, file=copy.stdin, flush=True)
            result = json.loads(copy.stdout.readline())
            own.append((result["frames"], result["wall"]))
    for copy in copies:
        copy.communicate()
    return turns


def _frame_seconds(turns: list[tuple[int, float]]) -> float:
    return sum(seconds for _, seconds in turns) / sum(frames for frames, _ in turns)


def rate(rig: Rig) -> None:
    heading("Frame time ÷ bare, in copies that take turns", "Driver", "Scene", "Settled", "Target",
            f"First {EAGER_SECONDS} s", "Target", "Bare ÷ bare")
    first = round(EAGER_SECONDS / TURN_SECONDS)
    for name, variables in rig.drivers("llvmpipe", "zink").items():
        for scene in (SWITCHING, ONE_PROGRAM):
            one, other, profiled = _take_turns(rig, scene, [BARE, BARE, rig.fips], variables)
            ratio = _frame_seconds(profiled[first:]) / _frame_seconds(one[first:] + other[first:])
            early = _frame_seconds(profiled[:first]) / _frame_seconds(one[:first] + other[:first])
            row(name, scene.title, f"{ratio:.3f}", against(ratio, 1.02), f"{early:.2f}",
                against(early, 1.05), f"{_frame_seconds(one) / _frame_seconds(other):.3f}")


@contextlib.contextmanager
def _display() -> Iterator[Environment]:
    if "DISPLAY" in os.environ:
        yield {}
        return
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield {"DISPLAY": ":" + server.stdout.readline().strip()}
        finally:
            server.terminate()


def _whole_run(copy: subprocess.Popen[str]) -> Outcome:
    """Start-up and the launcher are included; the X server is not."""
    assert copy.stderr
    stderr = copy.stderr.read()
    usage = os.wait4(copy.pid, 0)[2]
    return Outcome(usage.ru_utime + usage.ru_stime, reported_percent(stderr))


def glmark2(rig: Rig) -> None:
    if not shutil.which("glmark2"):
        return
    heading("glmark2: CPU time ÷ bare", "Scene", "Size", "fips", "Target", "Its footer")
    cases = [(size, *scene) for size, scenes in GLMARK2_FRAMES.items() for scene in scenes.items()]
    with _display() as display:
        for size, scene, frames in cases:
            command = ["glmark2", "-s", size, "-b", f"{scene}:duration=1000:nframes={frames}"]
            pairs = []
            for _ in range(rig.rounds):
                copies = [_start(Profiler(p.name, _on_one_core(p.prefix)), command,
                                 {**STEADY, **display}) for p in (BARE, rig.fips)]
                pairs.append([_whole_run(copy) for copy in copies])
            ratios = _ratios(pairs)
            row(scene, size, spread(ratios), against(median(ratios), 1.01), _footer(pairs))
