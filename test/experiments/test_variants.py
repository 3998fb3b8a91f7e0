"""--why gives no split between stages that its variants did not tell apart."""

import time

import pytest

from experiments.directed import GREY, VERTEX, draw, header

LINEAR, MIPMAPS, SIDE = 0x2601, 0x2703, 192
WORDS = f"core width={SIDE} height={SIDE}"
READS = ("uniform sampler2D image;\nout vec4 colour;\nvoid main() { colour = vec4(0.0);\n"
         "for (int i = 1; i <= 24; i++)\n"
         "    colour += texture(image, gl_FragCoord.xy * 0.036 * float(i) + 0.37); }\n")
SINES = ("out vec4 colour;\nvoid main() { colour = gl_FragCoord;\n"
         "for (int i = 0; i < COUNT; i++) colour = sin(colour * 1.1 + 0.2); }\n")
WHOLE = [draw(0, 0, SIDE, SIDE)]


@pytest.mark.alone
@pytest.mark.parametrize("setup", [
    [("texture", 0, 2048, LINEAR)], [("texture", 0, 2048, LINEAR), ("texture", 1, 2048, LINEAR)],
], ids=["reads it", "reads another"])
def test_texture_0_with_an_image(director, setup):
    director.write(WORDS, READS, setup, WHOLE)
    why = director.explain()
    assert (why["stage"], why["texture_width"]) == ("texture", 2048)


@pytest.mark.parametrize("setup, vertex", [
    ([], VERTEX), ([("texture", 1, 1, LINEAR)], VERTEX), ([("texture", 1, 64, MIPMAPS)], VERTEX),
    ([("texture", 1, 512, LINEAR)], "uniform sampler2D image;\n"
     + VERTEX.replace(", 0, 1)", ", texture(image, vec2(0.5)).r, 1)")),
], ids=["no image", "one texel", "incomplete", "shared with the vertex stage"])
def test_textures_that_cannot_be_made_smaller(director, setup, vertex):
    director.write(WORDS, READS, setup, WHOLE, vertex)
    why = director.explain()
    assert why["refusal"] == "same_textures" and why["stage"] not in ("shading", "texture")
    assert why["small_textures_ms"] is why["texture_percent"] is why["shading_percent"] is None
    assert "in shading" not in why["text"]


@pytest.mark.alone
def test_the_scissor_applies_to_any_viewport(director):
    director.write(WORDS, SINES.replace("COUNT", "80"), [], WHOLE)
    director.write_source("0.geom0", header(WORDS) + (
        "layout(triangles) in;\nlayout(triangle_strip, max_vertices = 3) out;\nvoid main() {\n"
        "for (int i = 0; i < 3; i++) {\n"
        "    gl_ViewportIndex = 1; gl_Position = gl_in[i].gl_Position; EmitVertex(); } }\n"))
    assert director.explain()["stage"] == "shading"


@pytest.mark.alone
def test_a_draw_of_the_one_pixel_that_the_scissor_would_leave(director):
    director.write(WORDS, SINES.replace("COUNT", "30000"), [], [draw(0, 0, 1, 1)])
    assert director.explain()["stage"] == "shading"


def test_an_edit_is_not_timed_while_the_driver_optimises_it(director):
    director.write("core")
    (director.folder / "optimising").touch()
    (director.folder / "same.frag").write_text(header("core") + GREY)
    run = director.start("--try=subject=same.frag")
    run.wait_for('"type":"trial"', run.capture)
    time.sleep(1)
    assert '"rounds"' not in run.capture.read_text()
    (director.folder / "optimising").unlink()
    run.wait_for("fips: trial 1,")
    assert run.finish()["trials"][0]["rounds"] >= 3
