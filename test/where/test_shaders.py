"""Which shader: labels, hashes and sources."""

import os
import re

import pytest

import harness
from where import reports

VERTEX = "void main() { gl_Position = gl_Vertex; }\n"
FRAGMENT = "void main() { gl_FragColor = vec4(1.0); }\n"


def by_calls(run, key):
    return {round(run.total(row, "calls")): row[key] for row in run.rows(op="shader")}


def sources_of(run, name):
    return reports.report(run, "--shader", name).stdout


def test_label_or_else_shader_name(stage):
    run = stage("shaders", "labels")
    labels = {1: "before", 2: "after", 3: "EXT before", 4: "EXT after", 5 + 7: "sky",
              6: "label wins", 8: None}
    assert by_calls(run, "label") == labels
    programs, descriptions = by_calls(run, "program"), by_calls(run, "description")
    assert {name.removeprefix("Shader ") for name in reports.table_names(run.stderr)} >= {
        f"program {programs[calls]}  {descriptions[calls] or label}"
        for calls, label in labels.items()}


def test_a_row_is_its_compiled_sources(stage):
    hashes = by_calls(stage("shaders", "sources"), "hash")
    assert hashes.keys() == {1 + 2 + 3, 4} and hashes[6] != hashes[4]


@pytest.mark.parametrize("case, distinct", [
    ("sources", 2), ("binaries", 2), ("spirv", 2), ("pipelines", 4), ("assembly", 2)])
def test_hashes_survive_other_names(stage, tmp_path, case, distinct):
    # Mesa offers program binaries only with its cache on.
    env = {"MESA_SHADER_CACHE_DIR": tmp_path, "MESA_SHADER_CACHE_DISABLE": "false"}
    first = stage("shaders", case, env=env, cwd=tmp_path)
    second = stage("shaders", case, "shifted", env=env, cwd=tmp_path)
    assert by_calls(first, "program") != by_calls(second, "program")
    assert by_calls(first, "hash") == by_calls(second, "hash")
    hashes = set(by_calls(first, "hash").values()) - {None}
    assert len(hashes) == distinct
    assert all(re.fullmatch("[0-9a-f]{8}", hash) for hash in hashes)


def test_pipelines_and_compute_have_their_own_rows(stage):
    run = stage("shaders", "pipelines")
    assert by_calls(run, "label") == {1: "v+f", 2: "c", 3: "v+g", 4: "overrides", 5: "whole"}
    assert re.fullmatch(r"Shader pipeline \d+\+\d+", by_calls(run, "name")[1])
    assert VERTEX in sources_of(run, "whole") and "SHADER_NAME g" in sources_of(run, "whole")


def test_arb_programs_have_their_own_rows(stage):
    run = stage("shaders", "assembly")
    assert by_calls(run, "name") == {1: "Shader program 0", 2: "ARB program 1",
                                     3: "ARB programs 2+1"}
    assert re.findall("!!ARB(.)p", sources_of(run, "ARB programs 2+1")) == ["v", "f"]


def test_sources_are_kept_once_and_found_by_any_name(stage):
    run = stage("shaders", "labels")
    row = run.row(label="before")
    both = f"// vertex shader\n{VERTEX}\n// fragment shader\n{FRAGMENT}"
    for name in row["label"], row["hash"], row["program"], row["name"]:
        assert both in sources_of(run, name)
    assert run.capture.read_text().count('"' + VERTEX.strip()) == 1

    unknown = harness.run(harness.FIPS, "report", run.capture, "--shader", "lava")
    assert (unknown.returncode, unknown.stdout) == (2, "")
    assert "lava" in unknown.stderr


def test_spirv_has_no_source(stage):
    run = stage("shaders", "spirv")
    assert "no source" in sources_of(run, by_calls(run, "hash")[1])


@pytest.mark.parametrize("text, label", [
    (b"\x1b]0;title\x07\x1b[2J\r\nx", "\x1b]0;title\x07\x1b[2J\r\nx"),
    ("\u009b31m\u202eabc".encode(), "\u009b31m\u202eabc"),
    (b"a\xff\xc3(\xed\xa0\x80", "a\ufffd\ufffd(\ufffd\ufffd\ufffd"),
    (b'"},\\ %s%n \'', '"},\\ %s%n \''),
    ("\u6c34".encode() * 60, "\u6c34" * 60),
    ("\u00e9".encode() * 200, "\u00e9" * 127 + "\ufffd"),
    (b"x" * 100000, "x" * 255),
], ids=["escapes", "unicode-controls", "not-utf8", "quotes", "wide", "cut-character", "long"])
def test_any_text_stays_text(stage, text, label):
    run = stage("shaders", "text", os.fsdecode(text), options=("-p", "1", "-v"))
    reports.assert_fits(run.stderr)
    assert "\ufffd" not in run.stderr, "invalid bytes reached the terminal"
    row = run.row(op="shader")
    assert row["label"] == label
    assert reports.regroup(run, "pass").row(framebuffer=1)["label"] == label
    assert reports.regroup(run, "group").row(path=[label])["name"] == label
    for key in "op", "group", "pass":
        reports.assert_fits(reports.report(run, "--by", key).stdout)
    sources = sources_of(run, row["hash"])
    reports.assert_harmless(sources)
    assert sources.endswith(" */\n" + FRAGMENT) and len(sources) > len(text) / 3
