"""Writes the files that staged.c builds its frame from."""

import json

import harness

BLEND, DEPTH_TEST, SCISSOR_TEST, DEBUG_OUTPUT = 0x0BE2, 0x0B71, 0x0C11, 0x92E0
DEPTH24, RGBA16F = 0x81A6, 0x881A

VERTEX = ("void main() {\n"
          "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }\n")


def fragment(samplers=0, rounds=0, colour="vec4(0.25)"):
    """It adds up the textures on its first units."""
    declarations = "".join(f"layout(binding = {i}, location = {i}) uniform sampler2D t{i};\n"
                           for i in range(samplers))
    texels = "".join(f" + texture(t{i}, gl_FragCoord.xy / 64.0)" for i in range(samplers))
    return (f"{declarations}out vec4 colour;\nvoid main() {{\ncolour = {colour}{texels};\n"
            f"for (int i = 0; i < {rounds}; i++) colour = sin(colour + gl_FragCoord);\n}}\n")


SHADERS = {"fill.frag": fragment(), "one.frag": fragment(1), "two.frag": fragment(2)}


def header(words):
    if "gles" in words:
        return "#version 320 es\nprecision highp float;\nprecision highp image2D;\n"
    return "#version 450\n"


def write(folder, frame, setup="", targets="", shaders=None, words=""):
    """Steps are parted by semicolons. Each target is a texture and a framebuffer of that name."""
    made = "".join(f"texture {name}; use {name}; attach {name}; " for name in targets.split())
    (folder / "setup").write_text(f"{made}{setup}\n".replace(";", "\n"))
    (folder / "frame").write_text(f"{frame}\n".replace(";", "\n"))
    shaders = {**SHADERS, **(shaders or {})}
    vertices = {name.replace(".frag", ".vert"): VERTEX for name in shaders if ".frag" in name}
    for name, text in {**vertices, **shaders}.items():
        (folder / name).write_text(header(words) + text)


def program():
    return harness.need_built("graph/staged")


def passes(run):
    """The main scene's, by label; the window is "window", and other passes go by their names."""
    report = harness.run(harness.FIPS, "report", run.capture, "--by", "pass", "--format", "json")
    scene = next(scene for scene in json.loads(report.stdout)["scenes"] if scene["main"])
    rows = [row for row in scene["rows"] if row["order"]]
    for row in rows:
        row["key"] = ("window" if row["framebuffer"] == 0 else row["label"]
                      if row["kind"] in ("framebuffer", "dispatch") else row["kind"])
        row["key"] += row["name"].partition(", target")[2]
    for row in rows:
        inputs = [other for other in rows if other["order"] in row["read_orders"]]
        assert sorted(other["name"] for other in inputs) == sorted(row["reads"])
        row["inputs"] = {other["key"] for other in inputs}
    return {row["key"]: row for row in sorted(rows, key=lambda row: row["order"])}
