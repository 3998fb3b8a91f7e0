"""What each pass reads, on default runs. The truth is the script that the frame is built from."""

import base64
import json

import pytest

import gpu_rig
import harness
from experiments.runs import append_damaged, page_data, records
from graph import staged
from graph.staged import BLEND, DEPTH24, DEPTH_TEST, RGBA16F, SCISSOR_TEST, fragment

COMPUTE = "layout(local_size_x = 8, local_size_y = 4) in;\n"
IMAGE = "layout(rgba8, binding = {}) uniform image2D {};\n"
SHOW = "use window; bind {}; draw one"


@pytest.fixture
def stage(tmp_path, profile):
    def run(frame, options=(), frames=40, env=harness.DRIVERS["llvmpipe"], **files):
        staged.write(tmp_path, frame, **files)
        return profile(staged.program(), f"frames={frames}", options=options, env=env, cwd=tmp_path)
    return run


def inputs(run):
    return {name: row["inputs"] for name, row in staged.passes(run).items()}


def unused(run):
    return {name for name, row in staged.passes(run).items() if row["unused"]}


BLOOM = ("use scene; clear; draw fill; use bright; bind scene; draw one; "
         "use ping; bind bright; draw blur; use pong; bind ping; draw blur; "
         + "use ping; bind pong; draw blur; use pong; bind ping; draw blur; " * 2
         + "use window; bind scene; bind pong 1; draw two")


def test_an_effect_with_ping_pong_targets(stage):
    run = stage(BLOOM, targets="scene bright ping pong", shaders={"blur.frag": fragment(1, 40)})
    passes = staged.passes(run)
    assert inputs(run) == {"scene": set(), "bright": {"scene"}, "ping": {"bright", "pong"},
                           "pong": {"ping"}, "window": {"scene", "pong"}}
    assert list(passes) == ["scene", "bright", "ping", "pong", "window"] and not unused(run)
    ms = {name: row["gpu_ms"] for name, row in passes.items()}
    assert passes["pong"]["chain_gpu_ms"] == pytest.approx(ms["bright"] + ms["ping"] + ms["pong"])
    assert passes["bright"]["chain_gpu_ms"] == pytest.approx(ms["bright"])
    assert passes["window"]["chain_gpu_ms"] == pytest.approx(sum(ms.values()))
    assert passes["ping"]["writes"] == ['texture 3 "ping" (64x64 RGBA8)']
    effect, = page_data(run.capture)[0]["findings"][0]["graph"]["effects"]
    assert (effect["passes"], effect["join"]) == (7, "Default framebuffer")


@pytest.mark.alone
def test_an_effect_is_a_finding_with_the_gpus_own_time(stage):
    """The simulated GPU charges a microsecond for each instance."""
    harness.need_rig()
    frame = BLOOM.replace("draw blur", "draw blur 700").replace("draw fill", "draw fill 5000")
    run = stage(frame.replace("bind scene; draw one", "bind scene; draw one 200") + "; finish",
                frames=120,
                targets="scene bright ping pong", shaders={"blur.frag": fragment(1)},
                env=gpu_rig.usual("radeonsi").environment())
    assert staged.passes(run)["pong"]["chain_gpu_ms"] == pytest.approx(4.4, rel=0.05)
    text = " ".join(run.stderr.split())
    assert "7 passes (bright, " in text and "feed only Default framebuffer, and take 4." in text


def test_a_target_that_serves_two_effects_does_not_join_them(stage):
    run = stage("use scene; draw fill; use temp; bind scene; draw one; use a; bind temp; draw one; "
                "use temp; draw heavy; use b; bind temp; draw one; "
                "use window; bind a; bind b 1; draw two",
                targets="scene temp a b", shaders={"heavy.frag": fragment(0, 400)})
    passes = staged.passes(run)
    chains = {name: row["chain_gpu_ms"] for name, row in passes.items()}
    assert chains["b"] > 0.8 * passes["temp"]["gpu_ms"] > chains["a"]


def test_one_framebuffer_for_several_textures_is_several_passes(stage):
    run = stage("use only; attach a; draw fill; attach b; bind a; draw one; attach c; draw fill; "
                + SHOW.format("b"), setup="texture a; texture b; texture c")
    assert inputs(run) == {"only": set(), "only 2": {"only"}, "only 3": set(), "window": {"only 2"}}
    assert unused(run) == {"only 3"}


def test_textures_that_swap_in_each_frame_stay_one_pass(stage):
    run = stage("use only; at 2 0 attach a; at 2 0 bind b; at 2 1 attach b; at 2 1 bind a; "
                "draw one; use window; draw one", setup="texture a; texture b")
    assert inputs(run) == {"only": set(), "window": {"only"}} and not unused(run)


def test_levels_of_one_texture(stage):
    down = "".join(f"use f{level}; level chain {level - 1}; draw one; " for level in (1, 2))
    run = stage(f"use f0; draw fill; bind chain; {down}use window; level chain 2; draw one",
                setup="texture chain 64 3; "
                + "".join(f"use f{i}; attach chain {i}; " for i in range(3)))
    assert inputs(run) == {"f0": set(), "f1": {"f0"}, "f2": {"f1"}, "window": {"f2"}}


def test_blits_copies_and_mipmaps_are_passes(stage):
    run = stage("use a; draw fill; use b; blit a; use b; copy c; mipmaps c; " + SHOW.format("c"),
                targets="a b", setup="texture c 64 7")
    assert inputs(run) == {"a": set(), "b": {"a"}, "copy": {"b"}, "mipmaps": {"copy"},
                           "window": {"copy", "mipmaps"}}


def test_dispatches_are_passes(stage):
    shaders = {
        "paint.comp": COMPUTE + IMAGE.format(0, "to")
        + "void main() { imageStore(to, ivec2(gl_GlobalInvocationID), vec4(1)); }",
        "move.comp": COMPUTE + IMAGE.format(0, "from")
        + "layout(std430, binding = 0) buffer Points { vec4 points[]; };\n"
        "void main() { points[gl_LocalInvocationIndex] += imageLoad(from, ivec2(0)); }",
        "peek.frag": "layout(std430, binding = 0) buffer Points { vec4 at[]; } points;\n"
        "out vec4 colour; void main() { colour = points.at[0]; }",
        "points.vert": "in vec4 at; void main() { gl_Position = at; }", "points.frag": fragment()}
    run = stage("image picture; dispatch paint 8 16; storage points; dispatch move 1; use a; "
                "draw peek; use window; draw points", shaders=shaders, targets="a",
                setup="texture picture; buffer points 512; vertices points")
    assert inputs(run) == {"paint": set(), "move": {"paint"}, "a": {"move"}, "window": {"move"}}
    row = run.row(label="paint")
    assert (row["workgroups"], row["workgroup_size"]) == ([8, 16, 1], [8, 4, 1])
    assert "8x16x1 workgroups of 8x4x1" in run.stderr


def test_depth_links_passes(stage):
    run = stage(f"enable x {DEPTH_TEST}; use early; clear; draw fill; use scene; draw fill; "
                f"disable x {DEPTH_TEST}; " + SHOW.format("scene"), targets="scene",
                setup=f"texture z 64 1 {DEPTH24}; depth z; use early; depth z")
    assert inputs(run) == {"early": set(), "scene": {"early"}, "window": {"scene"}}


SCRATCH = "use scratch; clear; draw fill; "
PLAIN = "use window; draw fill"
WASTED = {
    "never-read": SCRATCH + PLAIN,
    "bound-but-not-sampled": SCRATCH + "bind scratch 3; " + PLAIN,
    "cleared-before-it-is-read": SCRATCH + "use twin; clear; " + SHOW.format("scratch"),
    "reads-only-itself": f"enable x {BLEND}; use scratch; draw fill; " + PLAIN,
}
READ = {
    "in-the-next-frame": SHOW.format("scratch") + "; " + SCRATCH,
    "by-a-readback": SCRATCH + "read; " + PLAIN,
    "by-a-rare-readback": SCRATCH + "at 39 38 read; " + PLAIN,
    "by-a-rare-blit": SCRATCH + "use window; at 39 38 blit scratch; draw fill",
    "by-a-rare-bind": SCRATCH + "use window; bind other; at 39 38 bind scratch; draw one",
    "by-a-rare-bind-by-name":
        SCRATCH + "use window; bind_unit other; at 39 38 bind_unit scratch; draw one",
    "by-a-rare-shader": SCRATCH + PLAIN + "; at 39 38 draw one",
    "on-a-unit-that-a-uniform-picks":
        SCRATCH + "bind other; bind scratch 5; use window; "
        "unit one 0; draw one; unit one 5; draw one",
    "after-a-partial-clear": SCRATCH + f"use twin; enable x {SCISSOR_TEST}; scissor x 8; clear; "
    f"disable x {SCISSOR_TEST}; " + SHOW.format("scratch"),
    "by-another-api": SCRATCH + "at 999 0 export scratch; " + PLAIN,
}


@pytest.mark.parametrize("case", [*WASTED, *READ])
def test_a_pass_is_unused_only_if_nothing_reads_it(stage, case):
    run = stage({**WASTED, **READ}[case], targets="scratch",
                setup="use twin; attach scratch; texture other; bind scratch")
    assert unused(run) == ({"scratch"} if case in WASTED else set())


def test_a_wasted_pass_is_a_finding_with_what_feeds_it(stage):
    run = stage("use a; draw heavy; use scratch; bind a; draw one; " + PLAIN, targets="a scratch",
                shaders={"heavy.frag": fragment(0, 2000)})
    passes = staged.passes(run)
    assert unused(run) == {"scratch"} and passes["scratch"]["chain_gpu_ms"] > passes["a"]["gpu_ms"]
    assert any(finding["text"].startswith("Nothing reads what the pass scratch writes")
               for finding in run.report["findings"])


def test_a_lone_window_needs_no_trace(stage):
    run = stage(PLAIN)
    assert inputs(run) == {"window": set()} and not records(run.capture, "trace")


def test_traces_grow_rare(stage):
    run = stage(SCRATCH + PLAIN, targets="scratch", frames=1000)
    assert 1 <= len(records(run.capture, "trace")) <= 5


@pytest.mark.parametrize("option", [("--why",), ("--filmstrip", 10)], ids=["why", "filmstrip"])
def test_each_pass_has_a_thumbnail(stage, option):
    slope = "void main() { gl_FragDepth = 0.99 + gl_FragCoord.x / 6400.0 * 0.9; }"
    run = stage(f"enable x {DEPTH_TEST}; use early; clear; draw slope; disable x {DEPTH_TEST}; "
                "use light; draw sun; use window; bind light; bind z 1; draw fill; read", option,
                setup=f"texture z 64 1 {DEPTH24}; use early; depth z; "
                f"texture light 64 1 {RGBA16F}; use light; attach light",
                shaders={"slope.frag": slope,
                         "sun.frag": fragment(colour="gl_FragCoord.xxxx + 9.0")})
    rows = {picture.get("values"): base64.b64decode(picture["rgb"])[:3 * 64:3]
            for picture in records(run.capture, "pass_picture")}
    assert set(rows[None]) == {64}
    for values in "depth", "hdr":
        assert list(rows[values]) == sorted(rows[values])
        assert rows[values][-1] - rows[values][0] > 60
    assert run.stdout == harness.run(staged.program(), env=harness.DRIVERS["llvmpipe"],
                                     cwd=run.capture.parent).stdout


def test_damaged_traces_are_skipped(stage):
    run = stage(SCRATCH + PLAIN, targets="scratch")
    good = records(run.capture, "trace")[0]
    faults = [{"events": [[word, number], ["frame"]]}
              for word, number in [("step", 60000), ("work", 0), ("reads", 1), ("work", 1 << 16)]]
    append_damaged(run.capture, good, [*faults, {"events": []}, {"events": [["frame"]] * 5000}])
    result = harness.run(harness.FIPS, "report", run.capture, "--by", "pass", "--format", "json")
    assert "a trace has a bad value" in result.stderr
    rows = json.loads(result.stdout)["rows"]
    assert [row["label"] for row in rows if row["unused"]] == ["scratch"]
