"""Experiments on compute shaders and on draws that store, their limits, and what drivers tell."""

import json
import re

import pytest

import gpu_rig
import harness
import live
from experiments.runs import records
from graph import staged
from graph.staged import DEBUG_OUTPUT, fragment


def integrator(rounds=400, result="x", qualifier="", store=""):
    """It counts its runs in the buffer's first word, so a repeat on that buffer would show."""
    return f"""layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer State {{ uint runs; float values[]; }};
layout(std430, binding = 1) {qualifier} buffer Seeds {{ float seeds[]; }};
void main() {{
    uint at = gl_GlobalInvocationID.x;
    float x = float(at) + seeds[0];
    for (int i = 0; i < {rounds}; i++)
        x = sin(x) + float(i);
    values[at] = {result};
    {store}
    if (at == 0u) runs++;
}}
"""


INTEGRATE = {"setup": "buffer state 16388; buffer seeds 1024",
             "frame": "storage state; range seeds 1 256 512; dispatch subject 64; bindings; "
                      "contents state 1; contents seeds; use window; clear"}


@pytest.fixture
def tried(folder, start):
    """Tries each edit of the shader "subject" in one run, of which the program notices nothing."""
    def run(original, *edits, ending="comp", words="", **files):
        staged.write(folder, shaders={f"subject.{ending}": original}, words=words, **files)
        names = [f"edit{i}.{ending}" for i in range(len(edits))]
        for name, edit in zip(names, edits):
            (folder / name).write_text(staged.header(words) * (not edit.startswith("//")) + edit)
        running = start(words, *(f"--try=subject={name}" for name in names),
                        program="../graph/staged")
        for number in range(len(edits)):
            running.wait_for(f"fips: trial {number + 1},")
        return sorted(running.finish()["trials"], key=lambda trial: trial["file"])
    return run


@pytest.fixture
def explained(folder, start):
    def run(shaders, words="", **files):
        staged.write(folder, shaders=shaders, words=words, **files)
        (folder / "capture.jsonl").unlink(missing_ok=True)
        running = start(words, "--control", program="../graph/staged")
        running.wait_for('"type":"frame"', running.capture)
        result = running.ctl("why", "--format", "json")
        assert result.returncode == 0, result.stderr
        reply = json.loads(result.stdout)
        running.finish()
        return next(why for why in reply["why"] if why["text"].startswith("subject"))
    return run


@pytest.mark.alone
def test_half_the_loop_takes_half_the_time(tried):
    def check():
        trial, = tried(integrator(), integrator(200), **INTEGRATE)
        assert trial["change_percent"] == pytest.approx(-50, abs=8)
    live.judge(check)


@pytest.mark.parametrize("words", ["", "gles"])
def test_a_trial_compares_storage_buffers(tried, words):
    same, other, greedy = tried(
        integrator(4, qualifier="readonly"), integrator(4, "x + 0.0"),
        integrator(4, "at < 10u ? x + 2.0 : x"), integrator(4, store="seeds[1] = 5.0;"),
        words=words, **INTEGRATE)
    assert (same["max_pixel_difference"], same["not_compared"]) == (0, [])
    assert "nothing that it stores differs" in same["text"]
    assert (other["differing_pixels"], other["max_pixel_difference"]) == (10, 2 * 255)
    assert other["differing_outputs"] == ["storage_buffers"]
    assert greedy["differing_pixels"] == 1


PAINTER = """layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8, binding = 0) writeonly uniform image2D picture;
layout(binding = 0) uniform atomic_uint runs;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    imageStore(picture, at, vec4(0.2));
    if (at == ivec2(0)) atomicCounterIncrement(runs);
}
"""


@pytest.mark.parametrize("words", ["", "gles"])
def test_a_trial_compares_images_and_counters(tried, words):
    brighter, twice, elsewhere = tried(
        PAINTER, PAINTER.replace("vec4(0.2)", "vec4(at.y == 3 ? 0.4 : 0.2)"),
        PAINTER.replace("at == ivec2(0)", "at.y == 0 && at.x < 3"),
        PAINTER.replace("picture", "other"), words=words, targets="picture", setup="buffer runs 4",
        frame="image picture; counter runs; dispatch subject 8 8; bindings; contents runs 1; read")
    assert (brighter["differing_pixels"], brighter["max_pixel_difference"]) == (64, 51)
    assert (brighter["differing_outputs"], brighter["not_compared"]) == (["images"], [])
    assert (twice["differing_outputs"], twice["max_pixel_difference"]) == (["atomic_counters"], 2)
    assert elsewhere["refusal"] == "edit" and "lacks other" in elsewhere["log"]


def test_a_draw_that_stores_is_tried_and_explained(tried, explained):
    source = """layout(std430, binding = 0) buffer State { uint runs; uint last; };
out vec4 colour;
void main() {
    colour = gl_FragCoord;
    for (int i = 0; i < 300; i++) colour = sin(colour.yzwx);
    if (ivec2(gl_FragCoord.xy) == ivec2(0)) { runs++; last = 7u; }
}"""
    files = {"setup": "buffer state 8",
             "frame": "use window; storage state; draw subject; contents state 1; read; bindings"}
    trial, = tried(source, source.replace("7u", "9u"), ending="frag", **files)
    assert (trial["differing_outputs"], trial["max_pixel_difference"]) == (["storage_buffers"], 2)
    assert explained({"subject.frag": source}, **files)["stage"] == "shading"


def test_why_tells_a_compute_shaders_arithmetic_from_its_texture_reads(explained):
    why = explained({"subject.comp": integrator()}, **INTEGRATE)
    assert why["stage"] == "shading" and "in arithmetic and buffer access" in why["text"]
    assert why["shading_percent"] > 80 and why["texture_percent"] == 0


def test_the_wrong_ending_is_named(folder, start):
    staged.write(folder, shaders={"subject.comp": integrator(4)}, **INTEGRATE)
    running = start("", "--try=subject=fill.frag", program="../graph/staged")
    running.wait_for("should end in .comp")
    running.finish()


@pytest.mark.parametrize("loop",
                         ["while (colour.x < 2.0)", "for (int i = 0; i < 9; i--)", "for (;;)"])
def test_a_runaway_loop_is_stopped_and_named(tried, loop):
    source = fragment(0, 2)
    trial, = tried(source, source.replace("for (int i = 0; i < 2; i++)", loop).replace(
        "gl_FragCoord);", "gl_FragCoord) + (colour.y > 5.0 ? 1.0 : 0.0);"), ending="frag",
        frame="use window; draw subject; read")
    assert (trial["refusal"], trial["rounds"]) == ("runaway", 0)
    assert trial["log"].startswith("The loop in line 5 had not ended after ")


LARGE = "texture big {0}; use big; attach big"


def test_a_large_target_is_compared_in_bands(tried):
    striped = fragment(colour="vec4(int(gl_FragCoord.y) % 1000 == 7 ? 0.45 : 0.25)")
    trial, = tried(fragment(), striped, ending="frag", setup=LARGE.format(2048),
                   frame="use big; draw subject")
    assert (trial["differing_pixels"], trial["not_compared"]) == (3 * 2048, [])


def test_only_the_region_of_a_draw_counts_towards_the_memory_limit(tried):
    files = {"ending": "frag", "setup": LARGE.format(6000)}
    small, = tried(fragment(), fragment(colour="vec4(1)"),
                   frame="use big; viewport x 30 100; draw subject", **files)
    assert (small["differing_pixels"], small["not_compared"]) == (100 * 100, [])
    corner = fragment(colour="vec4(1)")
    large, = tried(corner, corner, frame="use big; viewport x 5990 10; draw subject", **files)
    assert large["refusal"] == "memory" and "256 MiB" in large["text"]


def test_a_binary_gets_what_needs_no_source(tried, explained, folder):
    source, files = fragment(0, 300), {"frame": "use window; draw subject; read", "words": "binary"}
    why = explained({"subject.frag": source}, **files)
    assert why["refusal"] == "binary" and "shader cache" in why["text"]
    assert re.search(r"\d+% in filling or shading", why["text"])
    listing = (f"// vertex shader\n#version 450\n{staged.VERTEX}"
               f"// fragment shader\n#version 450\n{fragment()}")
    alone, whole = tried(source, fragment(), listing, ending="frag", **files)
    assert alone["refusal"] == "binary" and whole["change_percent"] < -50


def test_the_top_row_is_finished_first(folder, start):
    staged.write(folder, "use window; draw small; draw subject; read",
                 shaders={"subject.frag": fragment(0, 600), "small.frag": fragment(0, 150)})
    running = start("", "--why", program="../graph/staged")
    running.wait_for('"type":"picture"', running.capture)
    names = {name["id"]: name.get("label") for name in records(running.capture, "name")}
    small, = (f'"type":"picture","stream":{name["stream"]},"by":"op","name":{name["id"]},'
              for name in records(running.capture, "name")[::-1] if name.get("label") == "small"
              and not name.get("ruled_out"))
    running.wait_for(small, running.capture)
    running.finish()
    events = [(record["type"], names[record["name"]])
              for record in map(json.loads, running.capture.read_text().splitlines())
              if record["type"] == "picture" or record["type"] == "why" and record.get("rounds")]
    assert events[:3] == [("picture", "subject"), ("why", "subject"), ("why", "subject")]


def on_the_rig(folder, driver, frame, setup="", options=("--why",), shaders=None):
    """The program sees what it sees bare. The shader cache is warm."""
    harness.need_rig()
    staged.write(folder, frame, setup, shaders=shaders)
    env = {**gpu_rig.usual(driver).environment(), "MESA_SHADER_CACHE_DIR": folder,
           "MESA_SHADER_CACHE_DISABLE": "false"}
    _, bare = (harness.run(staged.program(), "frames=30", env=env, cwd=folder) for _ in range(2))
    run = harness.profile(folder / "run.jsonl", staged.program(), "frames=150", env=env, cwd=folder,
                          options=(*options, "--overhead", 1000))
    assert set(run.stdout.splitlines()) == set(bare.stdout.splitlines()) and bare.returncode == 0
    return run


def unrolled(count):
    return fragment(colour="gl_FragCoord").replace(
        "for (", "colour = sin(colour.yzwx * colour);\n" * count + "for (")


QUIET = f"disable x {DEBUG_OUTPUT}"


@pytest.mark.alone
@pytest.mark.parametrize("setup", [QUIET, "callback", ""], ids=["plain", "callback", "log"])
@pytest.mark.parametrize("driver", gpu_rig.DRIVERS)
def test_the_drivers_counts_before_and_after(folder, driver, setup):
    """Timing waits for radeonsi's optimiser, whose thread runs only when a core is idle."""
    (folder / "half.frag").write_text("#version 450\n" + unrolled(20))
    run = on_the_rig(folder, driver, "use window; draw subject 2000; finish; say hi; log; bindings",
                     setup, ("--why", "--try", "subject=half.frag"), {"subject.frag": unrolled(40)})
    trial, = run.report["trials"]
    size = "instructions" if driver == "iris" else "bytes"
    assert trial["code_after"][size] / trial["code_before"][size] == pytest.approx(0.5, abs=0.06)
    assert run.row(label="subject")["why"]["code"] == trial["code_before"]
    assert driver == "iris" or trial["code_before"]["registers"] > 0
    assert "The driver compiles its" in " ".join(run.stderr.split())
    assert f"{trial['code_before'][size]} to " in trial["text"]


def test_the_drivers_warnings_are_grouped_by_row(folder):
    run = on_the_rig(folder, "iris", "use window; storage data; draw subject 4000; map data",
                     f"{QUIET}; buffer data 64", shaders={"subject.frag": (
                         "layout(std430, binding = 0) buffer Data { vec4 data; };\n"
                         "void main() { data = gl_FragCoord; }")})
    stall = max(run.report["driver_warnings"], key=lambda warning: warning["count"])
    assert stall["op"] == "map_buffer" and "stalled" in stall["text"] and stall["count"] > 50
    assert f"glMapBuffer(+), {stall['count']} times from frame" in run.stderr


def test_a_shader_that_comes_late_draws_no_warning(folder, start):
    """Meanwhile its name is a part of another's, and holds the character that ends a name."""
    staged.write(folder, "use window; draw LIGHTS=4_icon; if level draw LIGHTS=4; read",
                 shaders={"LIGHTS=4.frag": fragment(0, 99), "LIGHTS=4_icon.frag": fragment()})
    running = start("", "--try", "LIGHTS=4=fill.frag", program="../graph/staged")
    running.wait_for("trial 1, LIGHTS=4_icon with")
    (folder / "level").touch()
    running.wait_for(", LIGHTS=4 with")
    running.process.communicate()
    assert "warning" not in running.log.read_text()
