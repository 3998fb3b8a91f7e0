"""A real capture of format version 1, which must always open. Never record it again.

It is the demo on llvmpipe with --stacks --sample 2 --end 8, its modules moved to /opt/demo.
"""

import json
from pathlib import Path

import pytest

from harness import FIPS, read_report, run

FIXTURE = Path(__file__).parent / "version-1.jsonl"


def test_the_run():
    report = read_report(FIXTURE)
    assert (report["frames"], report["timed_frames"], report["method"]) == (8, 4, "serial")
    assert report["gpu_ms"] == pytest.approx(16.01, abs=0.01)
    assert report["frame_ms"]["max"] == pytest.approx(27.679812)
    assert (report["counters"]["draw_calls"], report["memory"]["total"]["peak"]) == (664, 591024)


@pytest.mark.parametrize("by, top", [
    ("op", [("Shader program 7", "water", 9.28, 1), ("Shader program 4", "rock", 2.42, 80)]),
    ("group", [("scene", None, 12.59, 44), ("water", None, 9.35, 2)]),
    ("pass", [("Default framebuffer", None, 12.52, 43), ("Framebuffer 2", "bloom", 2.42, 2)]),
    ("site", [("fips-demo+0x2394", None, 9.28, 1), ("fips-demo+0x26f5", None, 2.42, 80)])])
def test_the_most_expensive_rows(by, top):
    rows = json.loads(run(FIPS, "report", FIXTURE, "--format", "json", "--by", by).stdout)["rows"]
    assert [(row["name"], row.get("label"), round(row["gpu_ms"], 2), row["calls"])
            for row in rows[:2]] == top


def test_what_it_lacks_is_unmeasured():
    report = read_report(FIXTURE)
    assert (report["account"], report["unattributed_ms"], report["limit"]) == (
        None, None, "unknown")
    assert [scene["main"] for scene in report["scenes"]] == [True]
    assert "this capture has no frame accounts" in run(FIPS, "report", FIXTURE).stdout


def test_the_sources():
    assert "#define SHADER_NAME water" in run(FIPS, "report", FIXTURE, "--shader", "water").stdout


RESPELLINGS = {
    # An unknown first key sends every line to jansson, past the scanner.
    "for jansson": lambda record: json.dumps({"later": 1, **record}) + "\n",
    "spaced": lambda record: json.dumps(record) + "\n",
    "keys in another order": lambda record: json.dumps(
        {"type": record["type"], **dict(sorted(record.items()))}) + "\n",
    "on Windows": lambda record: "\ufeff" + json.dumps(record) + "\r\n\r\n",
}


@pytest.mark.parametrize("how", RESPELLINGS)
def test_any_spelling_gives_the_same_report(tmp_path, how):
    records = map(json.loads, FIXTURE.read_text().splitlines())
    path = tmp_path / "respelled.jsonl"
    path.write_bytes("".join(map(RESPELLINGS[how], records)).encode())
    assert read_report(path) == read_report(FIXTURE)
