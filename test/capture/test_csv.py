"""CSV, read back as a spreadsheet would."""

import csv
import io

import pytest

from capture.synthetic import cell, frame, name, process, row, small_run, write
from harness import FIPS, run


@pytest.fixture
def export(tmp_path):
    def export(records, *options):
        result = run(FIPS, "report", write(tmp_path / "a.jsonl", records), "-f", "csv", *options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout
    return export


def columns(text, *names):
    return [tuple(line[name] for name in names) for line in csv.DictReader(io.StringIO(text))]


def test_rows_have_labels_figures_and_counters(export):
    text = export([*small_run(), row(2, "swap"), frame(5, [cell(1, 2, calls=3), cell(2)])])
    assert columns(text, "name", "label", "op", "program", "hash", "gpu_ms", "run_draw_calls") == [
        ("Shader program 7", "water", "shader", "7", "00000abc", "2.000000", "15"),
        ("SwapBuffers", "", "swap", "", "", "", "15")]


def test_groups_have_a_path_and_their_own_time(export):
    text = export([process(), name(1, "group", label="scene"),
                   name(2, "group", label="sky", parent=1), row(1, "clear", group=1),
                   row(2, "clear", group=2), frame(0, [cell(1, 1), cell(2, 3)])], "--by", "group")
    assert columns(text, "path", "gpu_ms", "self_gpu_ms") == [
        ("scene", "4.000000", "1.000000"), ("scene/sky", "3.000000", "3.000000")]


@pytest.mark.parametrize("label, shown", [
    ("=1+1", "'=1+1"), ("+1", "'+1"), ("-1", "'-1"), ("@SUM(A1)", "'@SUM(A1)"), (" =1", " '=1"),
    ("\t=1", "?=1"), ("a\r\n=1", "a??=1"), ("a;=1", "a;'=1"), ('a","=1', 'a","=1'),
    ("sea-floor 水", "sea-floor 水")])
def test_no_label_becomes_a_formula_or_another_cell(export, label, shown):
    assert columns(export(small_run(label=label)), "label", "op") == [(shown, "shader")]


def test_frames_have_a_line_each(export):
    records = [*small_run(2), frame(2, [cell(1)], ms=7), frame(3, [cell(1, 1)], end="exit")]
    assert columns(export(records, "--per-frame"), "frame", "frame_ms", "gpu_ms", "draw_calls") == [
        ("0", "10.000000", "2.000000", "3"), ("1", "10.000000", "2.000000", "3"),
        ("2", "7.000000", "", "0")]


@pytest.mark.parametrize("options, lines", [
    ([], [("0", "9"), ("1", "0")]), (["--start", "1"], [("1", "0")])])
def test_frames_before_the_first_swap_are_part_of_frame_0(export, options, lines):
    records = [*small_run(3), {"type": "fold", "stream": 1, "keep": True},
               frame(0, []), frame(1, [])]
    assert columns(export(records, "--per-frame", *options), "frame", "draw_calls") == lines


def test_frames_can_be_selected(export):
    records = [*small_run(), *small_run(stream=2, pid=200)]
    text = export(records, "--per-frame", "--pid", "200", "--start", "2", "--end", "4")
    assert columns(text, "pid", "frame") == [("200", "2"), ("200", "3")]
