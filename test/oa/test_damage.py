"""Files that are foreign, cut or damaged, and formats that are refused."""

import gzip
import random
import struct

import pytest

from harness import need_built, run
from oa.recordings import HASWELL, SKYLAKE, TOPOLOGY, VERSION, Recorder, header, record, seeds

FOREIGN = "not a recording by i915-perf-recorder"
PACKED = gzip.compress(header(10, SKYLAKE))
REFUSED = {
    "empty": (b"", "it is empty"),
    "short": (b"\0\0\1", FOREIGN),
    "capture": (b'{"type":"header","version":1}\n', FOREIGN),
    "gzip, wrong checksum": (PACKED[:-8] + bytes(4) + PACKED[-4:], "compressed data is damaged"),
    "bare stream": (record(1, bytes(256)), FOREIGN),
    "xe": (record(4, struct.pack("<II", 1, 0)), "use xe-perf-reader"),
    "version": (record(65536, struct.pack("<II", 2, 0)), "has version 2"),
    "only a version": (VERSION, "ends before the device record"),
    "cut device": (header(10, SKYLAKE)[:100], "truncated: it ends inside the record at byte 16"),
    "no device": (VERSION + TOPOLOGY + record(1, bytes(256)), "the device record is missing"),
    "small device": (VERSION + record(65537, bytes(8)), "has size 16, not 344"),
    "format 0": (header(0, SKYLAKE), "unknown report format 0"),
    "format 99": (header(99, SKYLAKE), "unknown report format 99"),
    **{name: (header(number, device), f"({name}) is not decoded: its layout is unconfirmed")
       for number, device, name in [
           (6, HASWELL, "B4_C8_A16"), (7, 0x0a2e, "C4_B8 of Haswell"), (8, SKYLAKE, "A12"),
           (9, SKYLAKE, "A12_B8_C8"), (13, 0x7d55, "MPEC8u64_B8_C8"),
           (14, 0x7d55, "MPEC8u32_B8_C8")]},
}
DAMAGED = {
    "cut header": (record(1, bytes(256))[:5], "truncated"),
    "cut report": (record(1, bytes(256))[:-1], "truncated"),
    "zeros": (bytes(4096), "has size 0, not 8 or more"),
    "small report": (record(1, bytes(64)), "has size 72, not 264"),
    "large report": (record(1, bytes(512)), "has size 520, not 264"),
    "large loss": (record(2, bytes(8)), "has size 16, not 8"),
    "two recordings": (header(10, SKYLAKE), "a second recording"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(oa, path, tmp_path, case):
    data, message = REFUSED[case]
    earlier = tmp_path / "earlier.json"
    earlier.write_text("kept")
    error, = oa(data, "-o", earlier, status=2).stderr.splitlines()
    assert error.startswith(f"fips: {path}: ") and message in error
    assert earlier.read_text() == "kept"


def test_a_compressed_recording(decode):
    data = Recorder(7, 0x0a84).play([1, 1]).finish()
    packed = gzip.compress(data)
    assert decode(packed) == decode(gzip.compress(data[:500]) + data[500:]) == decode(data)
    assert "compressed data ends early" in decode(packed[:-4], status=2)["error"]
    assert "ends inside the record" in decode(packed + b"notes", status=2)["error"]


def test_broxton_is_not_taken_for_haswell(decode):
    assert decode(Recorder(7, 0x0a84).play([1, 1]).finish())["format"] == "C4_B8"


@pytest.mark.parametrize("case", DAMAGED)
def test_what_precedes_the_damage_is_printed(oa, decode, case):
    tail, message = DAMAGED[case]
    gpu = Recorder(10).play([1, 1])
    result = decode(gpu.data + tail, status=2)
    assert result["totals"] == gpu.steps[0]
    assert message in result["error"] and f"byte {len(gpu.data)}" in result["error"]
    text = oa(gpu.data + tail, status=2)
    assert result["error"] in text.stderr and "up to the error" in text.stdout


def test_a_cut_between_records_is_noted(decode):
    result = decode(Recorder(10).play([1, 1]).data)
    assert result["pair_count"] == 1 and "closing timestamp" in result["notes"][0]


def mutate(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        length = chance.choice([1, 2, 4, 8, 72, 264])
        data[at:at + length] = chance.choice([
            b"", bytes(length), b"\xff" * length, chance.randbytes(length),
            data[at:at + length] * 2])
    return data


def test_mutations(tmp_path):
    """Through the fuzzer's target and the checks in it."""
    chance = random.Random(7)
    inputs = [mutate(seed, chance) for seed in seeds() for _ in range(100)]
    whole = next(seeds())
    inputs += [whole[:length] for length in range(0, len(whole), 3)]
    for number, data in enumerate(inputs):
        (tmp_path / str(number)).write_bytes(data)
    result = run(need_built("fuzz/replay-oa"), *range(len(inputs)), cwd=tmp_path)
    assert result.returncode == 0, result.stderr[-2000:]
