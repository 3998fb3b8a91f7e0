"""Synthetic runs whose true costs are known, on a machine as noisy as wanted."""

import json
import math
import random
from dataclasses import dataclass, replace

from capture import synthetic
from harness import FIPS, run


@dataclass(frozen=True)
class Shader:
    number: int
    hash: int
    ms: object = 2.5  # or a function of the frame number; None is never timed
    label: str = ""
    calls: int = 1


SCENE = [Shader(number, 0x100 + number) for number in (1, 2, 3, 4)]


def changed(scene, index, **fields):
    return [replace(shader, **fields) if i == index else shader for i, shader in enumerate(scene)]


def _wander(chance, deviation):
    """Factors around 1, each much like the one before."""
    level = chance.gauss(0, deviation)
    while True:
        yield math.exp(level)
        level = 0.95 * level + chance.gauss(0, deviation * math.sqrt(1 - 0.95**2))


def records(scene, seed=0, frames=300, speed=1.0, noise=0.02, wander=0.0, own_wander=0.0,
            swing=0.0, stalls=0.0, one_in=1, renderer="Test GPU", method="elapsed"):
    """`wander` slows all rows together, `own_wander` each alone; `stalls` add 4 ms at random.
    `swing` moves all rows together too, but in a wave that leaves their means as they are."""
    chance = random.Random(seed)
    machine, own = _wander(chance, wander), [_wander(chance, own_wander) for _ in scene]
    yield synthetic.process(renderer=renderer)
    for id, shader in enumerate(scene, 1):
        yield synthetic.name(id, number=shader.number, hash=shader.hash, label=shader.label)
        yield synthetic.row(id, shader=id)
    for number in range(frames):
        factor, timed, cells = speed * next(machine), chance.randrange(one_in) == 0, []
        factor *= 1 + swing * math.sin(2 * math.pi * number / 100)
        for id, shader in enumerate(scene, 1):
            ms = shader.ms(number) if callable(shader.ms) else shader.ms
            jitter = next(own[id - 1]) * chance.lognormvariate(0, noise)
            stall = 4 * (chance.random() < stalls)
            cost = ms * factor * jitter + stall if timed and ms is not None else None
            cells.append(synthetic.cell(id, cost, shader.calls))
        yield synthetic.frame(number, cells, ms=12 * factor, one_in=one_in, method=method)


def assert_consistent(found):
    """No change, interval or verdict contradicts the two times beside it."""
    totals = ("gpu", "gpu_net", "unattributed", "frame", "p50", "p99", "slowest_1_percent")
    for figure in *found["rows"], *(found[key] for key in totals):
        change, low, high = (figure[f"{key}_percent"] for key in ("change", "low", "high"))
        if None not in (change, figure["before_ms"]):
            assert math.isclose(100 + change, 100 * figure["after_ms"] / figure["before_ms"],
                                rel_tol=1e-6, abs_tol=1e-6)
            assert high is None or low <= change <= high
            assert {"slower": change > 0, "faster": change < 0,
                    "unchanged": abs(change) <= 10}.get(figure["verdict"], True)


class Differ:
    def __init__(self, folder):
        self.folder, self.count = folder, 0

    def record(self, scene, **options):
        self.count += 1
        return synthetic.write(self.folder / f"{self.count}.jsonl",
                               records(scene, seed=self.count, **options))

    def compare(self, *arguments):
        result = run(FIPS, "diff", *arguments, "--format", "json", "--fail-above", 10)
        found = json.loads(result.stdout)
        assert (result.returncode, result.stderr) == (found["fails"], "")
        assert_consistent(found)
        return found

    def __call__(self, before, after, **options):
        return self.compare(self.record(before, **options), self.record(after, **options))


def labelled(found, label):
    [row] = [row for row in found["rows"] if row["label"] == label]
    return row


def row_of(found, program):
    [row] = [row for row in found["rows"] if row["after"] and row["after"]["program"] == program]
    return row
