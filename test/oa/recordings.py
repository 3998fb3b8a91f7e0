"""Writes files as i915-perf-recorder does. Run with a folder, it leaves the fuzzer's seeds there.

The truth is the increments chosen here: counters are unbounded integers, cut to their width only
when a report is packed, so nothing in the tests subtracts or unwraps.
"""

import random
import struct
import sys
from dataclasses import dataclass, field
from pathlib import Path

HASWELL, BROADWELL, SKYLAKE, TIGER_LAKE, DG2 = 0x0412, 0x1616, 0x1912, 0x9a49, 0x56a0
TIMER, SWITCH = 1 << 19, 1 << 22
HZ = 12_000_000
UNDEFINED = {f"A{n}" for n in (4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 29, 31, 34, 43, 44)}


def bank(letter, count):
    return [f"{letter}{n}" for n in range(count)]


@dataclass
class Format:
    name: str
    device: int
    words: list  # what each 32-bit word holds; None is filled with noise
    wide: list = field(default_factory=list)  # numbers of the 40-bit A counters


OLD, NEW = ["id", "timestamp", None], ["id", "timestamp", "context", "clock"]
B8_C8 = bank("B", 8) + bank("C", 8)
A36 = NEW + bank("A", 36) + [None] * 8 + B8_C8
FORMATS = {
    1: Format("A13", HASWELL, OLD + bank("A", 13)),
    2: Format("A29", HASWELL, OLD + bank("A", 29)),
    3: Format("A13_B8_C8", HASWELL, OLD + bank("A", 13) + B8_C8),
    4: Format("B4_C8", HASWELL, OLD + [None] + bank("B", 4) + bank("C", 8)),
    5: Format("A45_B8_C8", HASWELL, OLD + bank("A", 45) + B8_C8),
    7: Format("C4_B8", SKYLAKE, NEW + bank("C", 4) + bank("B", 8)),
    10: Format("A32u40_A4u32_B8_C8", SKYLAKE, A36, range(32)),
    11: Format("OAR_A32u40_A4u32_B8_C8", DG2, A36, range(32)),
    12: Format("A24u40_A14u32_B8_C8", DG2,
               NEW + bank("A", 37) + [None] * 5 + ["A37", None] + B8_C8,
               [*range(4, 24), *range(28, 32)]),
}


def record(kind, payload=b""):
    return struct.pack("<IHH", kind, 0, 8 + len(payload)) + payload


def correlation(ticks):
    return record(65539, struct.pack("<QQ", 10**9 + ticks * 80, ticks))


REPORT_LOST, BUFFER_LOST = record(2), record(3)
VERSION = record(65536, struct.pack("<II", 1, 0))
TOPOLOGY = record(65538, struct.pack("<8H8B", 0, 1, 3, 8, 1, 1, 2, 1, 1, 7, 255, 255, 255, 0, 0, 0))


def header(format_id, device, metric_set=b"RenderBasic", hz=HZ):
    info = struct.pack("<Q7I256s40sI", hz, device, 0, 300_000_000, 1_100_000_000, 0, 0, format_id,
                       metric_set, b"01234567-0123-0123-0123-0123456789ab", 0)
    return VERSION + record(65537, info) + TOPOLOGY + correlation(0)


class Recorder:
    """A GPU whose counters start just short of wrapping. `steps` has what happened between each
    report and the next."""

    def __init__(self, format_id, device=None, seed=0, timestamp=2**32 - 5000, **options):
        self.format = FORMATS[format_id]
        self.device = device or self.format.device
        self.random = random.Random(seed)
        self.bits = {name: 32 for name in self.format.words if name not in (None, "id", "context")}
        self.bits.update({f"A{n}": 40 for n in self.format.wide})
        self.values = {name: 2**bits - self.random.randrange(1, 100)
                       for name, bits in self.bits.items()}
        self.values["timestamp"] = timestamp
        self.data = bytearray(header(format_id, self.device, **options))
        self.steps = []

    def advance(self, most=None, **chosen):
        """By default, by anything that a counter's width can tell."""
        step = {name: self.random.randrange(1, most or 2**bits) for name, bits in self.bits.items()}
        step.update({"timestamp": self.random.randrange(6000, 24000, 2), **chosen})
        for name, amount in step.items():
            self.values[name] += amount
        self.steps.append(step)
        return self

    def report(self, context=0x10, valid=True, reason=TIMER):
        valid_bit, other_bit = (25, 16) if self.device in (BROADWELL, 0x22b0) else (16, 25)
        values = {**self.values, "id": reason | 1 << (valid_bit if valid else other_bit),
                  "context": context}
        words = [values[name] % 2**32 if name else self.random.getrandbits(32)
                 for name in self.format.words]
        report = bytearray(struct.pack(f"<{len(words)}I", *words))
        for n in self.format.wide:
            report[160 + n] = values[f"A{n}"] >> 32 & 255
        return self.add(record(1, report))

    def play(self, contexts, **options):
        """A report in each context, None being idle."""
        for i, context in enumerate(contexts):
            if i:
                self.advance(**options)
            self.report(0xbad if context is None else context, context is not None, SWITCH)
        return self

    def add(self, data):
        self.data += data
        return self

    def finish(self):
        return bytes(self.data + correlation(self.values["timestamp"] + 1000))


def seeds():
    for format_id in FORMATS:
        recorder = Recorder(format_id).play([1, 2]).add(REPORT_LOST).play([None])
        yield recorder.add(BUFFER_LOST).play([2, 1]).finish()


if __name__ == "__main__":
    for number, seed in enumerate(seeds()):
        Path(sys.argv[1], f"seed-{number}").write_bytes(seed)
