"""The scenarios that a profile's conclusions are held against, and the truth about a run of one.

Figures have the names and units of the JSON report: times are milliseconds per frame.
"""

from collections import Counter
from dataclasses import dataclass

from fake.scripted import NS_PER_MS

PARTS = ("program", "sleep", "driver", "gpu_wait", "display_wait", "measuring")
LIMIT_OF_PART = {"program": "program", "sleep": "sleep", "driver": "driver", "gpu_wait": "gpu",
                 "display_wait": "display"}

# What limits each scenario's main scene, with any of the drivers below.
LIMITS = {
    "two_windows": "gpu", "new_context": "gpu", "limiter": "sleep", "gpu_spike": "gpu",
    "upload_waits": "gpu", "blit_waits": "gpu", "loading": "gpu", "pause_then_play": "gpu",
    "numbered_group": "gpu", "temporary_target": "gpu", "one_in_four": "gpu",
    "goes_offscreen": "gpu",
    "gpu_bound": "gpu", "cpu_bound": "program", "driver_bound": "driver", "vsync": "display",
    "uncapped": "gpu",
    "rare_draw": "gpu", "many_spans": "gpu", "dynamic_resolution": "gpu", "heavy_tail": "gpu",
    "periodic": "gpu",
}

# Settings of the driver. The sizes are plausible ones, and were not measured on hardware.
NOISY = {"gpu_noise_percent": 10, "gpu_tail_per_mille": 2,
         "cpu_noise_percent": 20, "cpu_tail_per_mille": 5}
PIPELINED = {"swap_ahead": 1, "one_gpu": 1, "overlap_percent": 30, "batch_calls": 64,
             "queue_batches": 8, "swap_gpu_ns": 50_000, "latency_ns": 500_000}
PRICED = {"query_cpu_ns": 2000, "query_gpu_ns": 1000, "finish_ns": 20_000, "cpu_clock_ns": 1500}
SPINNING = {"spin_for_gpu": 1, "spin_for_display": 1}
DRIVERS = {
    "exact": {},
    "blocking": {**NOISY, **PIPELINED, **PRICED},
    "spinning": {**NOISY, **PIPELINED, **PRICED, **SPINNING},
}


@dataclass
class Stretch:
    """Some frames of a run. `rows` has each label's or op's GPU time, in nanoseconds."""
    name: str
    start: int
    end: int
    times_ns: dict
    rows: Counter

    @property
    def frames(self):
        return self.end - self.start

    def per_frame_ms(self, ns):
        return ns / NS_PER_MS / self.frames

    @property
    def frame_ms(self):
        return self.per_frame_ms(self.times_ns["wall"])

    @property
    def fps(self):
        return 1000 / self.frame_ms

    @property
    def gpu_ms(self):
        return self.per_frame_ms(self.times_ns["gpu_busy"])

    @property
    def account(self):
        return {f"{part}_ms": self.per_frame_ms(self.times_ns[part]) for part in PARTS}

    @property
    def limit(self):
        """What the largest part of the account stands for."""
        return LIMIT_OF_PART[max(LIMIT_OF_PART, key=self.times_ns.get)]

    @property
    def shares(self):
        """In percent of all GPU time. The swap's own work is there as "swap"."""
        return {name: 100 * ns / self.times_ns["gpu_busy"] for name, ns in self.rows.items()}


def rows_at(scene_end):
    rows = Counter()
    for name, ns in scene_end.get("rows", []):
        rows[name] += ns
    return rows


def between(name, before, after):
    times_ns = {time: after[f"{time}_ns"] - before.get(f"{time}_ns", 0)
                for time in (*PARTS, "wall", "gpu_busy")}
    return Stretch(name, before.get("frames", 0), after["frames"], times_ns,
                   rows_at(after) - rows_at(before))


def whole_run(truth):
    return between("run", {}, truth.scene_ends[-1])


def scenes(truth):
    ends = truth.scene_ends
    return [between(end["name"], before, end) for before, end in zip([{}, *ends], ends)]


def main_scene(truth):
    scene, = (scene for scene in scenes(truth) if scene.name == "play")
    return scene
