"""The names that fips derives for shaders without labels."""

import json
import random
import re

import pytest

import harness
from where import reports

PLAIN = "void main() { gl_FragColor = vec4(1.0); }\n"
UBER = """/* Copyright (c) Somebody.
 * All rights reserved. */
#ifndef LIGHTS
#define LIGHTS 1
#endif
uniform vec4 colour, never_used;
void main() {
    gl_FragColor = colour;
#if defined(FOG) && LIGHTS > 0
    gl_FragColor *= 0.5;
#endif
#ifdef SKIN
    gl_FragColor += 0.5;
#endif
}
"""


def using(*uniforms):
    return (f"uniform vec4 {', '.join(uniforms)};\n"
            f"void main() {{ gl_FragColor = {' + '.join(uniforms)}; }}\n")


def by_calls(run, key="description"):
    rows = sorted(run.rows(op="shader"), key=lambda row: row["calls"])
    return [row[key] for row in rows]


@pytest.fixture
def play(stage, tmp_path):
    def run(*sources, junk=(), **options):
        for extension, texts in ("frag", sources), ("junk", junk):
            for number, text in enumerate(texts, 1):
                (tmp_path / f"{number}.{extension}").write_bytes(text.encode("latin-1"))
        return stage("descriptions", "files", cwd=tmp_path, **options)
    return run


def words(run):
    """Without the role: the stage blends."""
    return [text and text.removesuffix(", blended") for text in by_calls(run)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_variants_are_named_by_the_defines_that_differ(play, line_end):
    starts = ["#define FOG\n", "#define SKIN\n", "#define FOG\n#define LIGHTS 4\n",
              "#if 0\n#define FOG\n#endif\n/*\n#define SKIN */\n"]
    run = play(*((start + UBER).replace("\n", line_end) for start in starts))
    fog, skin, lights, plain = words(run)
    assert skin.split()[0] == "SKIN" and lights.split()[0] == "LIGHTS=4"
    assert fog.split()[0] == "FOG" and "LIGHTS=4" not in fog
    assert {"!FOG", "!SKIN"} <= set(plain.split())
    assert not re.search("never_used|Copyright", " ".join(words(run)))
    assert by_calls(run, "label") == [None] * 4


def test_name_then_comment_then_rarest_uniform(play):
    run = play("#define SHADER_NAME rock\n#define FOG\n" + UBER,
               "#define SHADER_NAME rock\n#define SKIN\n" + UBER,
               "// --- Water surface ---\n" + using("colour"),
               using("colour", "lava_heat"), using("colour", "vein_scale"))
    assert words(run) == ["rock FOG", "rock SKIN", "Water surface", "lava_heat", "vein_scale"]
    assert by_calls(run, "label") == ["rock", "rock", None, None, None]


@pytest.mark.parametrize("start, name", [
    ("//../../data/shaders/ssao.frag\r\n", "ssao.frag"),
    ("// Screen-space shadows\n///home/Ann Lee/my game/ssao.frag\n", "ssao.frag"),
    ("/* Copyright (c) Somebody.\n * @file C:\\game\\SSAO.FSH\n */\n", "SSAO.FSH"),
    ("// File: ssao.glsl\n", "ssao.glsl"),
    ("// noise.glsl\nfloat noise() { return 0.0; }\n// ssao.frag\n", "ssao.frag"),
    ("#line 1 // noise.glsl\nfloat noise() { return 0.0; }\n#line 2 0 // ssao.glsl\n", "ssao.glsl"),
    ('#if 0\n#line 1 "lib/ssao.glsl"\n#endif\n', "ssao.glsl"),
    ("// This does much the same as our shaders/ssao.frag\n", "radius"),
    ("#line 1 // noise.glsl\n#line 9\n", "radius")])
def test_a_file_name_comes_first(play, start, name):
    assert words(play(start + using("radius"), using("colour"))) == [name, "colour"]


def test_shaders_that_no_word_tells_apart_keep_their_hashes(play):
    run = play(using("colour"), using("colour") + "\n", using("other"))
    first, second, _ = by_calls(run, "hash")
    assert words(run) == [f"colour {first}", f"colour {second}", "other"]


def test_browsers_names_are_undone(play):
    """The hashes are from Firefox 153, for normalMap and for a name that fips cannot guess."""
    def blur(taps):
        return using("_uinvSize").replace("{", f"{{ for (int _ui = 1; (_ui < {taps}); _ui++)")
    run = play(using("webgl_96e21f18974bd4db", "webgl_1234567890abcdef"), blur(3), blur(5),
               using("_under", "colour"))
    assert words(run) == ["normalMap", "invSize loop<3", "invSize loop<5", "_under colour"]


def test_a_binary_is_named_by_its_uniforms(stage, tmp_path):
    # Mesa offers program binaries only with its cache on.
    env = {"MESA_SHADER_CACHE_DIR": tmp_path, "MESA_SHADER_CACHE_DISABLE": "false"}
    assert words(stage("descriptions", "binaries", env=env)) == ["bricks", "moss"]


def test_roles(stage):
    run = stage("descriptions", "roles")
    assert [re.sub(r" 1 sampler", "", text) for text in by_calls(run)] == [
        "opaque", "post, full-screen", "glass, blended", "either", "prepass, depth only",
        "occlusion", "popped", "listed", "shadow, depth only", "Particles, compute"]


def test_a_programs_own_label_needs_no_description(stage):
    run = stage("shaders", "labels")
    for label in "before", "after", "label wins":
        assert run.row(label=label)["description"] is None


def test_every_view_shows_it(play):
    run = play(using("lava_heat"), using("vein_scale"),
               options=("--sample", "1", "--timeline", "-p", "1"))
    row = run.row(description="vein_scale, blended")
    live, final = re.split("fips: (?:whole run|main scene)", run.stderr)
    for text in live, final, reports.report(run).stdout:
        assert re.search(rf"program {row['program']}  vein_scale, blended\n", text)
    trace = json.loads(reports.report(run, "--format", "trace").stdout)
    assert f"{row['name']} (vein_scale, blended)" in {event.get("name")
                                                      for event in trace["traceEvents"]}
    assert "uniform vec4 vein_scale" in reports.report(run, "--shader", row["description"]).stdout
    diff = harness.FIPS, "diff", run.capture, run.capture
    assert "vein_scale, blended" in harness.run(*diff).stdout
    rows = json.loads(harness.run(*diff, "--format", "json").stdout)["rows"]
    assert [each["label"] for each in rows if each["description"] == row["description"]] == [None]


def test_any_comment_stays_text(play):
    run = play("// ab\x1b[2J\x07\xff</b>\"cd\n" + PLAIN, using("x" * 300),
               options=("-p", "1", "-v"))
    assert words(run)[0] == "ab\x1b[2J\x07\ufffd</b>\"cd"
    reports.assert_fits(run.stderr)
    reports.assert_fits(reports.report(run).stdout)


def test_hostile_sources_are_survived(play):
    """Each would take hours, or overflow the stack, if it were read naively."""
    doubling = "".join(f"#define M{i} (M{i + 1} + M{i + 1})\n" for i in range(14))
    pieces = ["#if ", "#elif ", "#else", "#endif", "#define ", "#undef ", "defined", "(", ")", "{",
              "}", "\n", "\n", "\\", "/*", "*/", "//", "A", " ", "-2147483648", "/", "<<", "0", "!",
              "uniform ", "main", ";", "\xff", "#version ", "#ifdef "]
    chance = random.Random(1)
    junk = [doubling + "#define M14 1\n" + "#if M0\n#endif\n" * 60000,
            "#define A /*" + "x" * 400000 + "*/ 1\n" + "#if A\n" * 90000,
            "#define A A\n#if A\n#if " + "(" * 500000, "#if " + "!" * 500000, "/*", "//\\", "#",
            " ".join(f"uniform float u{i};" for i in range(45000)), "{" * 100000 + "}" * 200000,
            "#endif\n#else\n" * 1000, "//a\n\n" * 100000, "x" * (3 << 20),
            *("".join(chance.choices(pieces, k=300)) for _ in range(300))]
    assert words(play(using("colour"), junk=junk)) == ["colour"]
