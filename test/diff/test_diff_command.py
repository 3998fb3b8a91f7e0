"""The arguments, exit codes and layouts of fips diff."""

import html
import json
import re

import pytest

from diff.runs import SCENE, Shader, changed
from harness import BUILD, DRIVERS, FIPS, profile, run

HOSTILE = "\x1b[2J|<img src=x>`*[a](b)\n@all &amp; \\" + "水" * 60


@pytest.fixture
def hostile(diff):
    """Labels and figures at their widest."""
    scene = changed(SCENE, 1, label=HOSTILE, ms=1e-4)
    return diff.record(scene), diff.record(changed(scene, 1, ms=1e6, hash=9), renderer=HOSTILE)


def test_text_is_harmless_and_fits_80_columns(hostile):
    result = run(FIPS, "diff", *hostile, "--fail-above", "10%")
    assert result.returncode == 1 and "REGRESSION   * ?[2J|" in result.stdout
    assert "\x1b" not in result.stdout
    assert max(len(line) + line.count("水") for line in result.stdout.splitlines()) <= 80


def test_markdown_keeps_labels_literal(hostile):
    text = run(FIPS, "diff", *hostile, "--format", "markdown").stdout
    assert {line.count("|") for line in text.splitlines() if line.startswith("|")} == {7}
    quoted = [code for code in re.findall("<code>(.*?)</code>", text) if "水" in code]
    assert len(quoted) == 2
    for code in quoted:
        assert not set(code) & set("<>|`*[]@\\")
        assert html.unescape(code).endswith(re.sub("[\x1b\n]", "?", HOSTILE))


def test_json_keeps_labels_whole(diff, hostile):
    assert diff.compare(*hostile)["rows"][0]["label"] == HOSTILE


def test_without_a_gate_a_regression_exits_0(hostile):
    result = run(FIPS, "diff", *hostile)
    assert result.returncode == 0 and result.stdout.startswith("slower: ")


def test_many_rows_are_counted_rather_than_listed(diff):
    path = diff.record([Shader(number, number) for number in range(1, 51)], frames=30)
    assert "not shown: 30 smaller rows" in run(FIPS, "diff", path, path).stdout


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_rows_under_1_percent_are_left_out_unless_asked(diff, format):
    paths = [diff.record([*SCENE, Shader(5, 5, 0.05, "tiny"), Shader(6, 6, ms, "grown")])
             for ms in (0.05, 0.12)]
    usual, verbose = (run(FIPS, "diff", *paths, "-f", format, *more).stdout
                      for more in ([], ["--verbose"]))
    assert "tiny" not in usual and "grown" in usual and "1 smaller row;" in usual
    assert "tiny" in verbose and "not shown" not in verbose
    assert len(diff.compare(*paths)["rows"]) == 6


def test_a_folder_stands_for_its_captures(diff):
    paths = [diff.record(SCENE) for _ in range(3)]
    (diff.folder / "notes.txt").write_text("not a capture")
    found = diff.compare(diff.folder, paths[0])
    assert (found["before"]["captures"], found["after"]["captures"]) == (3, 1)


def test_the_output_name_chooses_the_format(diff):
    path, output = diff.record(SCENE), diff.folder / "out.json"
    assert run(FIPS, "diff", path, path, "-o", output).stdout == ""
    assert json.loads(output.read_text())["verdict"] == "unchanged"


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_output_never_overwrites_an_input(diff, link):
    before, after, alias = diff.record(SCENE), diff.record(SCENE), diff.folder / "alias"
    getattr(alias, link)(after)
    content = after.read_bytes()
    for arguments in ([before, after], [diff.folder, before]):
        result = run(FIPS, "diff", *arguments, "-o", alias)
        assert result.returncode == 2 and "capture being read" in result.stderr
    assert after.read_bytes() == content


@pytest.mark.parametrize("arguments, cause", [
    ("A", "two captures"), ("A A A", "two captures"), ("A A --vs", "two captures"),
    ("--vs A A", "two captures"), ("A --vs A --vs A", "twice"), ("A missing", "cannot read"),
    ("A A --fail-above ten", "percentage"), ("A A --fail-above nan", "percentage"),
    ("A A --fail-above -1", "percentage"), ("A A -f xml", "markdown"), ("A A --what", "--what"),
    ("A A --start 999", "no frames"), ("A A -o missing/out", "cannot write"),
    ("A A --fail-stutter x", "percentage"), ("A A --fail-inconclusive", "needs"),
    ("A A --scene boss", "no scene"), ("A A --by what", "group"),
    ("A empty", "no *.jsonl"), ("--run true", "two commands"), ("--run a b c", "two commands"),
    ("A A --time-limit 5", "needs --run"), ("--run a b --time-limit 0", "time-limit"),
    ("--run a b -o missing/out", "cannot write")])
def test_a_mistake_exits_2(diff, arguments, cause):
    diff.record(SCENE).rename(diff.folder / "A")
    (diff.folder / "empty").mkdir()
    result = run(FIPS, "diff", *arguments.split(), cwd=diff.folder)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_an_edited_shader_of_a_real_program_is_matched(diff):
    captures = [profile(diff.folder / f"{steps}.jsonl", BUILD / "bench/diff-workload", 5, steps, 0,
                        env=DRIVERS["llvmpipe"]).capture for steps in (0, 10)]
    assert sorted((row["matched_by"], row["edited"]) for row in diff.compare(*captures)["rows"]) \
        == [("hash", False)] * 3 + [("link_order", True), ("op", False)]
