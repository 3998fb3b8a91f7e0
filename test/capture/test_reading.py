"""What the reader makes of cut, damaged, foreign and oversized captures."""

import gzip
import json
import lzma
import os

import pytest

from capture.synthetic import HEADER, cell, frame, name, process, row, small_run, text, write
from harness import FIPS, read_report, run, run_on_terminal

GOOD = text([HEADER, *small_run()]).encode()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "capture.jsonl"


def report_with_warnings(path):
    result = run(FIPS, "report", path, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout), result.stderr.splitlines()


@pytest.mark.parametrize("missing_bytes, frames", [(1, 5), (2, 4), (40, 4)])
def test_a_cut_capture_gives_its_whole_frames(path, missing_bytes, frames):
    path.write_bytes(GOOD[:-missing_bytes])
    report, warnings = report_with_warnings(path)
    assert report["frames"] == frames
    assert ["cut short" in warning for warning in warnings] == [True] * (5 - frames)


REFUSED = {
    "empty": (lambda: b"", "is empty"),
    "blank": (lambda: b"\n \r\n", "is empty"),
    "text": (lambda: b"name,gpu_ms\n", "not a fips capture"),
    "report": (lambda: b'{\n  "version": 1\n}\n', "not a capture's header"),
    "gzip of nothing": (lambda: gzip.compress(b""), "is empty"),
    "gzip of text": (lambda: gzip.compress(b"name,gpu_ms\n"), "not a fips capture"),
    "gzip, cut early": (lambda: gzip.compress(GOOD)[:30], "cut short"),
    "xz": (lambda: lzma.compress(GOOD), "compressed with xz"),
    "blank lines": (lambda: GOOD + b"\n" * 1_000_001, ":10: blank or damaged lines pass the limit"),
    "utf-16": (lambda: GOOD.decode().encode("utf-16"), "UTF-16"),
    "zeros": (lambda: bytes(20 << 20), "not a fips capture"),
    "newer": (lambda: b'{"type":"capture","version":2}\n', "version 2"),
    "newer appended": (lambda: GOOD + b'{"type":"capture","version":2}\n', "version 2"),
    "long line": (lambda: GOOD + b"x" * (17 << 20) + b"\n", ":10: the line is longer than"),
    "nesting": (lambda: GOOD + b'{"a":' * 33 + b"\n", ":10: nesting deeper than the limit of 32"),
    "values": (lambda: GOOD + b"[" + b"[]," * 400_000 + b"]\n", "limit of 600000 values"),
    "rows": (lambda: GOOD + text([row(32768)]).encode(), "limit of 32767 rows"),
    "names": (lambda: GOOD + text([name(65536)]).encode(), "limit of 65535 names"),
    "rows in all": (lambda: GOOD + text([process(), row(32767)] * 9).encode(), "262144 rows"),
    "processes": (lambda: GOOD + text([process()] * 16384).encode(), "limit of 16384 processes"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_its_cause(path, kind):
    content, cause = REFUSED[kind]
    path.write_bytes(content())
    result = run(FIPS, "report", path)
    assert (result.returncode, result.stdout) == (2, "")
    [message] = result.stderr.splitlines()
    assert str(path) in message and cause in message


@pytest.mark.parametrize("record", [
    "not json", "[1]", '{"type":"frame"', frame(9, [cell(2, 1)]), frame(9, [[0, 1]]),
    frame(9, [[1, -1]]), frame(9, [[1, 1.5]]), frame(9, [[2**32 + 1, 1]]), frame(9, [], stream=5),
    frame(9, [], end="other"), frame(9, [], one_in=2**32), frame(9, [], duration_ns=2**63),
    frame(9, [], counters={"draw_calls": "3"}), frame(9, [], spans=[[2, 1, 1, 1, 5, 5]]),
    frame(9, [], timed=1), row(2, shader=9), name(2, parent=2)], ids=str)
def test_a_damaged_record_is_skipped_with_a_warning(path, record):
    expected = read_report(write(path, small_run()))
    report, warnings = report_with_warnings(write(path, [*small_run(), record]))
    assert report == expected
    assert len(warnings) == 1 and ":10: skipping a damaged record" in warnings[0]


def test_many_damaged_records_get_few_warnings(path):
    _, warnings = report_with_warnings(write(path, [*small_run(), *["?"] * 1000]))
    assert len(warnings) == 4 and "1000 damaged records" in warnings[-1]


def test_unknown_keys_and_records_are_skipped_in_silence(path):
    expected = read_report(write(path, small_run()))
    records = [{**record, "later": {"a": ["[" * 99]}} for record in small_run()]
    records[-1]["counters"]["later"] = 1
    records[-1]["cells"][0].append(99)
    assert report_with_warnings(write(path, [{"type": "later"}, *records])) == (expected, [])


def test_joined_captures_read_as_one(path):
    path.write_bytes(GOOD + GOOD)
    report = read_report(path)
    assert (report["frames"], len(report["processes"])) == (10, 2)


def test_thousands_of_short_processes_open_whole(path):
    write(path, [record for i in range(1, 5001) for record in small_run(2, stream=i, pid=i)])
    report = read_report(path)
    assert (report["frames"], len(report["processes"])) == (10000, 5000)


def write_long_capture(path, megabytes):
    block = text([frame(1, [cell(1, 2)])] * 7000)
    with write(path, small_run()).open("a") as file:
        file.writelines([block] * (megabytes * 2**20 // len(block)))
    return path


def peak_megabytes(path):
    # A forked child starts with its parent's peak, so the parent has to be small.
    script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); " \
             "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    return int(run("python3", "-c", script, FIPS, "report", path, "-o", os.devnull).stdout) / 1024


def test_memory_does_not_grow_with_the_capture(path):
    short = peak_megabytes(write_long_capture(path, 2))
    assert peak_megabytes(write_long_capture(path, 64)) < short + 4


def test_progress_is_shown_on_a_terminal_only(path):
    write_long_capture(path, 20)
    assert run(FIPS, "report", path).stderr == ""
    shown = run_on_terminal(FIPS, "report", path)
    assert shown.startswith("\rfips: read 16 MiB (8") and shown.endswith("%)\r\033[K")
