"""A trial compares every output of its draws, and names those that it cannot compare."""

import json

import pytest

import harness
from experiments.directed import (
    BLEND, COLOUR0, COLOUR_BIT, DEPTH, DEPTH24_STENCIL8, DEPTH_STENCIL, DEPTH_TEST, GREY, HEIGHT,
    OTHER, PLANE_BITS, RGBA8, STENCIL, STENCIL_TEST, WIDTH, draw)
from experiments.runs import page_data, records

LEFT = "gl_FragCoord.x < 10.0"  # where the edits apply
CHANGED = 10 * HEIGHT
ONE, INCR, DEPTH16, DEPTH32F, STENCIL8 = 1, 0x1E02, 0x81A5, 0x8CAC, 0x8D48

# The format, the output's type, its last channel before and after the edit, and their difference.
FORMATS = {
    "R32UI": (0x8236, "uvec4", "4000000000u", "4000000001u", 1),
    "RGB10_A2UI": (0x906F, "uvec4", "uvec4(5, 5, 5, 1)", "uvec4(5, 5, 1005, 1)", 1000),
    "RGBA16I": (0x8D88, "ivec4", "-30000", "ivec4(-30000, -30000, -30000, 30000)", 60000),
    "RGBA16F": (0x881A, "vec4", "2.0", "6.0", 4 * 255),
    "R32F": (0x822E, "vec4", "-1.0", "-1.0000002", 1),
    "RGB10_A2": (0x8059, "vec4", "400.0 / 1023.0", "401.0 / 1023.0", 1),
    "RGBA16": (0x805B, "vec4", "1000.0 / 65535.0", "1001.0 / 65535.0", 1),
    "RGBA8_SNORM": (0x8F97, "vec4", "-1.0", "-27.0 / 127.0", round(100 * 255 / 127)),
    "RGB5_A1": (0x8057, "vec4", "1.0", "vec4(1.0, 1.0, 1.0, 0.0)", 255),
    "SRGB8_ALPHA8": (0x8C43, "vec4", "0.0", "1.0", 255),
    "R11F_G11F_B10F": (0x8C3A, "vec4", "8.0", "16.0", 8 * 255),
    "RG8I": (0x8237, "ivec4", "-128", "127", 255),
}


def summary(trial):
    return (trial["differing_pixels"], trial["max_pixel_difference"], trial["differing_outputs"],
            trial["not_compared"])


def target(*formats, planes=None):
    return [("framebuffer", 1), *(("attach", COLOUR0 + i, i, it) for i, it in enumerate(formats)),
            *([("attach", planes[0], 8, planes[1])] if planes else []), ("buffers", len(formats))]


@pytest.mark.parametrize("words, driver, names", [
    ("compat", "llvmpipe", list(FORMATS)[:8]), ("gles", "llvmpipe", list(FORMATS)[:8]),
    ("gles", "llvmpipe", list(FORMATS)[8:]),
    ("core samples=4", "llvmpipe", ["R32UI", "RGBA16I", "RGBA16F", "SRGB8_ALPHA8"]),
    ("core", "zink", ["R32UI", "RGBA16F"]),
])
def test_each_colour_buffer_of_any_format(director, words, driver, names):
    formats = [FORMATS[name] for name in names]

    def source(edited):
        return "".join(f"layout(location = {i}) out {it[1]} out{i};\n"
                       for i, it in enumerate(formats)) + "void main() {\n" + "".join(
            f"out{i} = {LEFT} && {str(i in edited).lower()} ? {kind}({after}) : {kind}({before});\n"
            for i, (_, kind, before, after, _) in enumerate(formats)) + "}\n"

    director.write(words, source([]), [*target(*(it[0] for it in formats)), ("disturb",)])
    every = range(len(formats))
    same, all_edited, *trials = director.try_fragments(
        source([]), source(every), *(source([i]) for i in every), driver=driver)
    assert summary(same) == (0, 0, [], []) and "no pixel differs" in same["text"]
    assert all_edited["differing_pixels"] == CHANGED
    assert {name: summary(trial) for name, trial in zip(names, trials)} == {
        name: (CHANGED, FORMATS[name][4], [f"colour{i}"], []) for i, name in enumerate(names)}
    for trial, (_, kind, *_) in zip(trials, formats):
        assert ("of 255" in trial["text"]) == (kind == "vec4")


def with_depth(statement=""):
    return GREY.replace("}", f"gl_FragDepth = 0.25; if ({LEFT}) {{ {statement} }} }}")


@pytest.mark.parametrize("words, planes", [
    ("compat", (DEPTH_STENCIL, DEPTH24_STENCIL8)), ("gles", (DEPTH_STENCIL, DEPTH24_STENCIL8)),
    ("gles", (DEPTH, DEPTH32F)), ("core", (DEPTH, DEPTH16)), ("core", (STENCIL, STENCIL8)),
    ("core samples=4", (DEPTH_STENCIL, DEPTH24_STENCIL8)), ("core planes", None),
    ("core planes msaa", None),
])
def test_depth_and_stencil(director, words, planes):
    # The draw on the right comes after another shader's, and must not wipe out what the first did.
    director.write(words, with_depth(),
                   [*(target(RGBA8, planes=planes) if planes else []), ("enable", DEPTH_TEST),
                    ("enable", STENCIL_TEST), ("stencil", INCR), ("mask", 0), ("disturb",)],
                   [("clear", PLANE_BITS), draw(0, 0, 30), draw(30, 0, 5, program=OTHER),
                    draw(40, 0, 5)])
    same, deeper, discarded = director.try_fragments(
        with_depth(), with_depth("gl_FragDepth = 0.45;"), with_depth("discard;"))
    attachment = planes[0] if planes else DEPTH_STENCIL
    outputs = {DEPTH: ["depth"], STENCIL: ["stencil"]}.get(attachment, ["depth", "stencil"])
    assert summary(same) == (0, 0, [], [])
    assert summary(discarded) == (CHANGED, 191 if "depth" in outputs else 1, outputs, [])
    if "depth" in outputs:
        assert summary(deeper) == (CHANGED, 51, ["depth"], []) and "in depth" in deeper["text"]


@pytest.mark.parametrize("words", ["core samples=4", "gles samples=4"])
def test_samples_that_resolve_to_the_same_colour(director, words):
    source = GREY.replace("}", f"gl_SampleMask[0] = {LEFT} ? MASK : 3; }}")
    director.write(words, source.replace("MASK", "3"), target(RGBA8),
                   [("clear", COLOUR_BIT), draw()])
    trial, = director.try_fragments(source.replace("MASK", "12"))
    if "core" in words:
        assert summary(trial) == (CHANGED, 51, ["colour0"], [])
        return
    assert summary(trial) == (0, 0, [], ["colour0"])
    assert records(director.run.capture, "trial")[-1]["not_compared"] == ["colour0"]
    page, _ = page_data(director.run.capture)
    for text in director.run.log.read_text(), page["report"]["trials"][0]["text"]:
        assert "not fully compared: colour buffer 0" in " ".join(text.split())
        assert "no pixel differs" not in " ".join(text.split())


def test_depth_that_gles_cannot_read_is_named(director, monkeypatch):
    monkeypatch.setitem(harness.DRIVERS["llvmpipe"], "MESA_EXTENSION_OVERRIDE", "-GL_NV_read_depth")
    director.write("gles", with_depth(), [*target(RGBA8, planes=(DEPTH, DEPTH16)),
                                          ("enable", DEPTH_TEST)], [("clear", PLANE_BITS), draw()])
    trial, = director.try_fragments(with_depth("gl_FragDepth = 0.45;"))
    assert summary(trial) == (0, 0, [], ["depth"])


def test_blending_meets_the_colours_of_its_own_buffer(director):
    """Onto the first buffer's white, adding to the second would show nothing."""
    source = ("layout(location = 0) out vec4 a;\nlayout(location = 1) out vec4 b;\n"
              "void main() { a = vec4(1.0); b = vec4(0.2); }\n")
    director.write("core", source, [*target(RGBA8, RGBA8), ("enable", BLEND), ("blend", ONE, ONE)],
                   [("buffers", 2), ("clear", COLOUR_BIT), ("buffers", 1),
                    *[draw(program=OTHER)] * 5, ("buffers", 2), draw()])
    trial, = director.try_fragments(source.replace("0.2", "0.6"))
    assert summary(trial) == (WIDTH * HEIGHT, 102, ["colour1"], [])


def test_a_difference_that_is_read_back_and_then_covered(director):
    source = "in float at;\n" + GREY.replace("0.2", "dFdx(at) > 0.05 ? SMALL : 0.2")
    vertex = ("out float at;\nvoid main() { at = float(gl_VertexID % 2 * 2);\n"
              "gl_Position = vec4(at * 2.0 - 1.0, gl_VertexID / 2 * 4 - 1, 0, 1); }\n")
    director.write("core", source.replace("SMALL", "0.2"), [],
                   [draw(0, 0, 10), ("read",), draw()], vertex)
    trial, = director.try_fragments(source.replace("SMALL", "0.4"))
    assert summary(trial)[:2] == (CHANGED, 51)


def test_a_query_and_the_draws_that_it_keeps_out_are_named(director):
    director.write("core", frame=[("begin_query",), draw(20, 0, 5), draw(0, 0, 10), ("end_query",)])
    trial, = director.try_fragments(GREY.replace("0.2", f"{LEFT} ? 0.4 : 0.2"))
    assert summary(trial) == (0, 0, [], ["query", "draws"])
    assert "1 of 2 draws were compared" in trial["text"] and "no pixel" not in trial["text"]


def test_a_trial_of_release_2_is_no_all_clear(director):
    director.write("core")
    director.try_fragments(GREY)
    capture = director.run.capture
    old = {key: value for key, value in records(capture, "trial")[-1].items()
           if key not in ("not_compared", "differing_outputs")}
    for more, expected in (({}, ["depth", "stencil", "integer_colours"]),
                           ({"not_compared": ["a later word"]}, ["other"])):
        with capture.open("a") as file:
            file.write(json.dumps({**old, **more}) + "\n")
        trial, = harness.read_report(capture)["trials"]
        assert trial["not_compared"] == expected and "no pixel differs" not in trial["text"]


def test_more_interleaved_draws_than_a_frame_has_time_for(director):
    """Only the last draw differs, so either it is found or the trial admits to a gap."""
    side = 1024
    steps = [draw(20, 0, 1, 1), draw(20, 0, 1, 1, OTHER)] * 400
    director.write(f"core width={side} height={side}", GREY,
                   [("enable", BLEND), ("blend", ONE, ONE)],
                   [("clear", COLOUR_BIT), *steps, draw(0, 0, 10)])
    trial, = director.try_fragments(GREY.replace("0.2", f"{LEFT} ? 0.4 : 0.2"))
    print(trial["text"])
    assert trial["differing_pixels"] == CHANGED or "draws" in trial["not_compared"]
    assert set(trial["not_compared"]) <= {"draws", "interleaving"}
