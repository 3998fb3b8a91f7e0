"""Whole programs from Debian."""

import pytest

from harness import DRIVERS, SOURCE, need_program
from programs.expect import CLIENTS, FRAMES, assert_measured
from support import scene
from where import reports

GEARS = 3


@pytest.mark.parametrize("program", ["glxgears", "es2gears_x11"])
def test_gears(watch, on_x11, program):
    run = watch(need_program(program), frames=FRAMES, env=on_x11)
    assert_measured(run, "clear")
    assert scene.calls(run, "shader") == [GEARS * FRAMES]


@pytest.mark.parametrize("program, display", [
    ("glmark2", "x11"), ("glmark2-es2", "x11"), ("glmark2-es2-wayland", "wayland")])
def test_glmark2(profile, request, home, program, display):
    env = {**home, **request.getfixturevalue(display)}
    run = profile(need_program(program), "--size", "128x128", env=env,
                  *(f"--benchmark={name}:nframes={FRAMES}" for name in ("texture", "buffer")))
    assert_measured(run, "clear", "tex_image", "buffer_data", frames=2 * FRAMES)
    assert scene.calls(run, "shader") == [FRAMES, FRAMES]


def test_neverball(watch, on_x11):
    run = watch(need_program("neverball"), frames=3, env=on_x11)
    assert_measured(run, "clear", frames=3)


def test_love(watch, on_x11):
    run = watch(need_program("love"), CLIENTS / "love", frames=FRAMES,
                env={**on_x11, "LUA_PATH": SOURCE / "bindings/?.lua"})
    assert_measured(run, "clear")
    assert len(run.rows(op="shader")) == 2
    # LÖVE would have made this draw only after the region's end.
    region = reports.regroup(run, "group").row(name="batched")
    assert region["source"] == "main.lua:10" and region["calls"] >= 1


@pytest.mark.parametrize("driver, method, used", [
    ("llvmpipe", "auto", "serial"), ("softpipe", "elapsed", "timestamp")])
def test_mpv(profile, on_x11, driver, method, used):
    """mpv times its passes with GL_TIME_ELAPSED queries of its own, so fips gives those up."""
    run = profile(need_program("mpv"), "--no-config", "--vo=gpu", "--gpu-sw", "--untimed",
                  "--gpu-context=x11egl", f"--frames={FRAMES}", "av://lavfi:testsrc",
                  env={**on_x11, **DRIVERS[driver]}, options=["--sample", "1", "--method", method])
    # An expose event makes it draw a frame again.
    assert_measured(run, "tex_image", frames=max(FRAMES, run.report["frames"]))
    assert run.report["counters"]["texture_upload_bytes"] >= FRAMES * 320 * 240 * 3
    assert run.report["method"] == used
