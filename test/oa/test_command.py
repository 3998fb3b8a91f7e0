"""The options and output formats of fips oa."""

import csv
import json
import re
import sys

import pytest

from harness import FIPS, run
from oa.recordings import REPORT_LOST, Recorder, header, record


def sample(format_id=10, **options):
    gpu = Recorder(format_id, **options).play([0x10, None]).advance().add(REPORT_LOST)
    return gpu.play([0x20, 0x10]).finish()


@pytest.mark.parametrize("format_id", [1, 5, 10, 12])
def test_csv_says_what_json_does(oa, decode, format_id):
    whole = decode(sample(format_id))
    result = oa(sample(format_id), "-f", "csv")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    expected = [*({"kind": "pair", "pairs": 1, **row, **row["deltas"]} for row in whole["pairs"]),
                *({"kind": "context", "pairs": row["pair_count"], **row, **row["totals"]}
                  for row in whole["contexts"]),
                {**whole, "kind": "total", "pairs": 3, "reports_lost": 1, **whole["totals"]}]
    assert len(rows) == len(expected) and set(rows[0]) > set(whole["totals"])
    for row, truth in zip(rows, expected):
        assert row.pop("kind") == truth["kind"]
        assert {key: float(cell) if cell else None for key, cell in row.items()} == {
            key: truth.get(key) for key in row}
    assert result.stderr == "".join(f"fips: note: {note}\n" for note in whole["notes"])


def test_text_says_what_json_does(oa, decode):
    whole = decode(sample())
    text = oa(sample()).stdout
    device, *blocks, notes = text.split("\n\n")
    assert device == "Device 0x1912, metric set RenderBasic, format A32u40_A4u32_B8_C8"
    rows = [*whole["pairs"], *whole["contexts"], whole]
    assert len(blocks) == len(rows)
    for block, row in zip(blocks, rows):
        found = re.findall(r"(timestamp|clock|\b[ABC]\d+) +(\d+)", block)
        assert {name: int(value) for name, value in found} == row.get("deltas", row.get("totals"))
        assert f"({row['time_ns'] / 1e6:.3f} ms)" in block
        assert f"GPU busy {row['gpu_busy_percent']:.1f}%" in block
    assert blocks[0].startswith("Reports 0-1 at 0.000 ms, context 0x10\n")
    assert ", context none, reports lost\n" in blocks[1]
    assert blocks[-1].startswith("Total: 3 pairs from 4 reports\n")
    assert notes.startswith("note: 1 report-lost record")
    assert max(map(len, text.splitlines())) <= 80


def test_totals_leaves_out_only_the_pairs(oa, decode):
    whole = decode(sample())
    del whole["pairs"]
    assert decode(sample(), "--totals") == whole
    for format, separator, pair in ("csv", "\n", "pair,"), ("text", "\n\n", "Reports "):
        parts = oa(sample(), "-f", format).stdout.split(separator)
        assert oa(sample(), "-f", format, "-t").stdout.split(separator) == [
            part for part in parts if not part.startswith(pair)]


@pytest.mark.parametrize("name, options, format", [
    ("a.json", [], "json"), ("a.CSV", [], "csv"), ("a.txt", [], "text"), ("json", [], "text"),
    ("a.json", ["-f", "csv"], "csv")])
def test_output_file(oa, tmp_path, name, options, format):
    assert oa(sample(), "-o", tmp_path / name, *options).stdout == ""
    assert (tmp_path / name).read_text() == oa(sample(), "-f", format).stdout


def test_the_sets_name_stays_text(oa, decode):
    data = sample(metric_set=b'\x1b[2J"\\\n\xff'.ljust(256, b"x"))
    assert decode(data)["metric_set"] == '\x1b[2J"\\\n\ufffd'.ljust(256, "x")
    text = oa(data).stdout
    assert "\x1b" not in text and text.splitlines()[0].endswith("B8_C8")


def test_bad_requests(oa, path, tmp_path):
    for options, message in [(["-f", "html"], "text, csv"), (["--wrong"], "fips oa --help"),
                             (["another"], "one recording"), (["-o", path], "being read"),
                             (["-o", tmp_path], "cannot write"), (["-o", "/dev/full"], "space")]:
        assert message in oa(sample(), *options, status=2).stderr
        assert path.read_bytes() == sample()
    for file, message in (tmp_path / "absent", "No such file"), (tmp_path, "Is a directory"):
        result = run(FIPS, "oa", file)
        assert result.returncode == 2 and message in result.stderr
    assert "--totals" in oa(b"", "--help").stdout


PIPE = """
import resource, subprocess, sys
start, turn = (open(name, "rb").read() for name in sys.argv[1:3])
fips = subprocess.Popen(sys.argv[4:], stdin=subprocess.PIPE)
for part in [start] + [turn] * int(sys.argv[3]):
    fips.stdin.write(part)
fips.communicate()
print(fips.returncode, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def test_a_long_pipe_takes_no_more_memory(tmp_path):
    """Four reports take every word once round its 32 bits."""
    start, turn = tmp_path / "start", tmp_path / "turn"
    start.write_bytes(header(5, 0x0412))
    turn.write_bytes(b"".join(record(1, bytes([0, 0, 0, n * 64]) * 64) for n in range(4)) * 250)

    def peak_kilobytes(turns, *options):
        result = run(sys.executable, "-c", PIPE, start, turn, turns, FIPS, "oa", "-", "-f", "json",
                     *options)
        status, peak = map(int, result.stderr.split())
        assert status == 0
        return peak, result.stdout

    least, _ = peak_kilobytes(1, "--totals")
    peak, output = peak_kilobytes(400, "--totals")
    assert json.loads(output)["totals"]["A0"] == 399_999 * 2**30
    assert peak - least < 8000
    assert peak_kilobytes(40, "-o", "/dev/null")[0] - least < 8000
