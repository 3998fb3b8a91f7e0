"""Each kind of call lands in its own row, under whichever name the program calls it."""

import functools
from collections import Counter

import pytest

import harness
from support import scene

GPU_OPS = {
    "shader", "accum", "bitmap", "blit_framebuffer", "buffer_data", "copy_buffer", "clear",
    "clear_buffer_data", "clear_tex_image", "copy_pixels", "copy_tex_image", "copy_image",
    "draw_pixels", "generate_mipmap", "get_tex_image", "read_pixels", "tex_image",
}
CPU_OPS = {"compile", "map_buffer", "sync", "swap"}


@functools.cache
def command(route, api):
    words = [harness.need_built(f"loading/every-op-{route}"), api]
    harness.need_success(harness.run(*words))
    return words


def announced(run):
    return Counter(line.split()[0] for line in run.stdout.splitlines())


def reported(run):
    return {row["op"]: sum(scene.calls(run, row["op"])) for row in run.rows()}


@pytest.mark.parametrize("method", harness.METHODS)
@pytest.mark.parametrize("route", ["linked", "loaded"])
def test_every_op_is_counted_and_timed(profile, route, method):
    run = profile(*command(route, "compat"), options=["--sample", "1", "--method", method])
    assert set(announced(run)) == GPU_OPS | CPU_OPS
    assert reported(run) == announced(run)
    unmeasured = {row["op"] for row in run.rows(gpu_ms=None)}
    assert unmeasured >= CPU_OPS
    # llvmpipe answers an elapsed query that saw no rasterising with an absurd time.
    excused = run.report["dropped_spans"] if method == "elapsed" else 0
    assert len(unmeasured - CPU_OPS) <= excused
    assert len(run.rows(op="shader")) == 2, "one for fixed function and one for compute"
    assert run.row(op="shader", program=0)["calls"] > 0


def test_gles_aliases_are_counted(profile):
    run = profile(*command("loaded", "gles3"))
    assert reported(run) == announced(run)
    assert run.report["counters"]["draw_calls"] == announced(run)["shader"]
