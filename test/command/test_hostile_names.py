"""Names from the program reach a shell as they were, and a screen without control characters."""

import json
import os
import re
import subprocess

import pytest

import harness
from capture import synthetic
from fake import scripted
from harness import FIPS, run

GAME = scripted.command("cpu_bound", frames=30)
NAMES = ["a;touch X", "$(touch X)", "`touch X`", "Game (x86)", "it's  \"so\"", "-rf", "~", "*",
         "#a", "a\\", "é\u202e\x9b\x1b[2J", "new\nline\n", "top", "x y" * 30]
CONTROLS = "\u202e\u2066\u200f\u061c\x9b\x85\x1b\x7f\x08\u2028"


def words_of(command, cwd):
    """As sh takes them."""
    assert command.isprintable()
    result = subprocess.run(["sh", "-c", f"printf '%s\\0' {command}"], cwd=cwd, check=True,
                            stdout=subprocess.PIPE)
    assert not (cwd / "X").exists()
    return [os.fsdecode(word) for word in result.stdout.split(b"\0")[:-1]]


def suggested(report, cwd):
    return words_of(re.search(r"More:\s+fips --by function (.*)", report)[1], cwd)


@pytest.mark.parametrize("name", NAMES)
def test_the_name_of_a_process(tmp_path, name):
    (tmp_path / name).symlink_to(GAME[0])
    live = harness.preload(tmp_path / "run", tmp_path / name, *GAME[1:])
    expected = ["--"] * (name in ("-rf", "top")) + [name, "..."]
    for text in live.stderr, run(FIPS, "report", live.capture).stdout:
        assert "More: run it again under fips --by function\n" in text
    assert words_of(live.report["findings"][0]["command"], tmp_path)[3:] == expected


@pytest.fixture
def script(tmp_path):
    def write(name):
        (tmp_path / name).write_text(f"#!/bin/sh\nexec {' '.join(map(str, GAME))}\n")
        (tmp_path / name).chmod(0o755)
    return write


@pytest.mark.parametrize("name", [*NAMES[:-1], "\udcff"])
def test_the_command_of_a_launch(tmp_path, script, name):
    script(name)
    command = [f"./{name}", name, ""]
    live = run(FIPS, "-o", "run.jsonl", *command, cwd=tmp_path)
    assert suggested(live.stderr, tmp_path) == command
    if harness.has_attributes(tmp_path):
        assert suggested(run(FIPS, "report", "run.jsonl", cwd=tmp_path).stdout, tmp_path) == command


def test_a_program_that_is_named_as_a_command_of_fips(tmp_path, script):
    for name in re.findall(r"^word\|(\w+)", run(FIPS, "--list-completions").stdout, re.M):
        script(name)
        result = run(FIPS, "--", name, env={"PATH": tmp_path})
        assert suggested(result.stderr, tmp_path) == ["--", name]


@pytest.mark.parametrize("name", ["a;touch X", "it's \u202e"])
def test_corrections(tmp_path, script, name):
    script(name)
    for arguments, meant in ([name], [f"./{name}"]), (["-q", "oa", name], ["fips", "oa", name]):
        said = run(FIPS, *arguments, cwd=tmp_path).stderr
        assert words_of(re.search("did you mean: (.*)", said)[1], tmp_path) == meant


def hostile_records(text):
    """With `text` in every place where a capture quotes the program."""
    frames = [synthetic.frame(number, [synthetic.cell(1, 2)], ms=90 if number == 30 else 10,
                              account=[(90 if number == 30 else 10) * synthetic.MS],
                              spans=[[1, 1, 1, 1, 10 * number * synthetic.MS, 1000]])
              for number in range(60)]
    return [{**synthetic.process(renderer=text), "command": text},
            {"type": "source", "stream": 1, "hash": f"{1:016x}", "text": f"// {text}\n\tcode"},
            synthetic.name(1, number=7, hash=9, label=text, description=text,
                           sources=f"fragment:{1:016x}"),
            synthetic.name(2, "group", label=text, detail=text),
            synthetic.name(3, "pass", label=text, detail=text),
            synthetic.name(4, "call", label=text),
            synthetic.name(5, "draw", parent=1, label=text, sources=text),
            synthetic.row(1, shader=1, group=2, draw=5, **{"pass": 3}),
            synthetic.row(2, shader=1, group=2, site=4, base=1),
            {"type": "objects", "stream": 1, "frame": 1, "live_bytes": 9, "list": [
                {"kind": "texture", "class": "textures", "label": text, "shape": text}]},
            {"type": "trial", "stream": 1, "number": 1, "by": "op", "name": 1, "file": text,
             "log": text},
            {"type": "hang", "stream": 1, "call": text, "seconds": 5, "row": 1},
            {"type": "warning", "stream": 1, "number": 1, "count": 1, "shader": 1, "text": text},
            *frames[:20], {"type": "mark", "stream": 1, "frame": 20, "at_ns": 1, "text": text},
            *frames[20:]]


@pytest.mark.parametrize("line", [
    *(f"report run -f {format} --by {by}" for format in ("text", "csv", "folded")
      for by in ("op", "group", "pass", "site", "draw")),
    "report run -f trace", "report run -f html", "report run --shader 7", "diff run other",
    "diff run other -f markdown --by group"])
def test_no_control_character_is_shown(tmp_path, line):
    synthetic.write(tmp_path / "run", hostile_records(f"é{CONTROLS}z"))
    synthetic.write(tmp_path / "other", hostile_records(CONTROLS))
    result = run(FIPS, *line.split(), cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    shown = result.stdout
    if line.endswith("html"):
        shown = re.search('id="data" type="application/json">(.*)</script>', shown)[1]
    if line.endswith(("trace", "html")):
        shown = json.dumps(json.loads(shown), ensure_ascii=False)
        assert not re.search(r"\\u00|\\b", shown)
    assert not set(CONTROLS) & set(shown)
