"""What it takes for an output to keep the promise of a pinned one.

Every key, column and record is still there with its type, and what was counted or measured has its
value. Anything may be added. Only a corrected result is a reason to loosen this.
"""

import csv
import io
import json
import math
import re
from collections import defaultdict
from dataclasses import dataclass

# Opinions and wording, of which only the type is promised.
JUDGED = frozenset({
    "bound", "limit", "findings", "notes", "hitches", "few_frames", "percent_low", "percent_high",
    "cost_percent", "sites", "bins", "whole", "whole_sites", "verdict", "explanation", "details",
    "warnings", "fails", "change_percent", "low_percent", "high_percent", "description", "error",
    "text", "gpu_net"})
# Measured if every frame was timed. Sampled captures are of steady work, so that any sound estimate
# is near.
ESTIMATED = frozenset({
    "gpu_ms", "self_gpu_ms", "percent", "cpu_ms", "frame_ms", "fps", "before_ms", "after_ms",
    "gpu_us", "gpu_busy", "mean_ms", "max_ms"})
ESTIMATE_TOLERANCE = 0.2
# What tells a record from the others in its list, whose order may follow estimates.
IDENTITY = ("name", "title", "key", "path", "groups", "pid", "tid", "ph", "ts", "frame", "first",
            "kind", "report", "context")


@dataclass
class Promise:
    sampled: bool = False
    unsteady: frozenset = JUDGED

    def check(self, pinned, found, where="", tolerance=1e-9):
        if pinned is None:  # Unmeasured, which a later release may know better.
            return
        assert type(found) is type(pinned), f"{where}: {found!r} for {pinned!r}"
        if isinstance(pinned, dict):
            for key, value in pinned.items():
                assert key in found, f"{where}.{key} is gone"
                if key in self.unsteady:
                    check_shape(value, found[key], f"{where}.{key}")
                elif key == "timed_frames":  # Releases 1 and 2 left out a frame 0 that had loading.
                    assert found[key] - value in (0, 1), f"{where}.{key}: {found[key]} for {value}"
                else:
                    self.check(value, found[key], f"{where}.{key}",
                               ESTIMATE_TOLERANCE if self.sampled and key in ESTIMATED
                               else tolerance)
        elif isinstance(pinned, list):
            for name, old, new in pair(pinned, found, where):
                self.check(old, new, f"{where}[{name}]", tolerance)
        elif is_inexact(pinned, tolerance):
            assert math.isclose(found, pinned, rel_tol=tolerance), f"{where}: {found} for {pinned}"
        else:
            assert found == pinned, f"{where}: {found!r} for {pinned!r}"

    def check_output(self, suffix, pinned, found):
        if suffix == ".json":
            self.check(json.loads(pinned), json.loads(found))
        elif suffix == ".csv":
            old, new = (csv.DictReader(io.StringIO(text)) for text in (pinned, found))
            assert [name for name in new.fieldnames if name in old.fieldnames] == old.fieldnames
            self.check(*([{key: parse_cell(key, cell) for key, cell in line.items()}
                          for line in lines] for lines in (old, new)))
        elif suffix == ".folded":
            self.check(parse_folded(pinned), parse_folded(found))
        elif suffix == ".glsl":
            assert not {line for line in pinned.splitlines() if not line.startswith("//")
                        }.difference(found.splitlines())
        else:  # For people, so any wording will do.
            assert found.strip()


def is_inexact(value, tolerance):
    return type(value) is float or (type(value) is int and tolerance == ESTIMATE_TOLERANCE)


def check_shape(pinned, found, where):
    if pinned is None or found is None:
        return
    assert type(found) is type(pinned), f"{where}: {found!r} for {pinned!r}"
    if isinstance(pinned, dict):
        for key, value in pinned.items():
            assert key in found, f"{where}.{key} is gone"
            check_shape(value, found[key], f"{where}.{key}")
    elif isinstance(pinned, list) and {type(item) for item in pinned} in ({dict}, {list}, {str}):
        # Items may differ in their keys, as a shader's row does from a clear's.
        least = min(pinned, key=lambda item: len(json.dumps(item).split('":')))
        for item in found:
            check_shape(least, item, f"{where}[]")


def pair(pinned, found, where):
    """Each pinned item's name, itself and its counterpart."""
    if not pinned or not isinstance(pinned[0], dict):
        assert len(found) >= len(pinned), f"{where}: {found!r} for {pinned!r}"
        yield from zip(range(len(pinned)), pinned, found)
        return
    keys = [key for key in IDENTITY if any(key in record for record in pinned)]

    def identify(record):
        return " ".join(str(record[key]) for key in keys if key in record)

    candidates = defaultdict(list)
    for record in found:
        candidates[identify(record)].append(record)
    for record in pinned:
        name = identify(record)
        assert candidates[name], f"{where}[{name}] is gone"
        yield name, record, candidates[name].pop(0)


def parse_cell(column, cell):
    if column != "hash" and re.fullmatch(r"-?\d+(\.\d+)?", cell):
        return float(cell) if "." in cell else int(cell)
    return cell or None


def parse_folded(text):
    lines = (line.rpartition(" ") for line in text.splitlines())
    return [{"name": stack, "gpu_us": int(weight)} for stack, _, weight in lines]
