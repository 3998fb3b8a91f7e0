"""--stacks stops at what cannot be unwound, and forgets code that has been unloaded."""

import os
import platform
from pathlib import Path

import pytest

import harness
from support import scene

STACKS = ["--sample", "1", "--stacks", "--method", "timestamp"]
x86_64_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="has x86-64 code")


def folded(run):
    return harness.run(harness.FIPS, "report", run.capture, "--format", "folded").stdout


@x86_64_only
@pytest.mark.parametrize("case", ["fiber", "jit"])
def test_stack_is_kept_up_to_foreign_code(profile, case):
    run = profile(harness.need_built("hazards/stacks"), case, options=STACKS)
    scene.assert_played(run)
    assert "(unknown code);" in folded(run)
    assert "scene_draw" in folded(run)


def test_sites_are_found_after_many_unloads(profile):
    run = profile(harness.need_built("hazards/stacks"), "many_unloads", options=STACKS)
    assert "scene_draw" in folded(run)


@x86_64_only
@pytest.mark.skipif(not os.environ.get("TEST_WINE"), reason="slow; set TEST_WINE=1")
def test_windows_program(profile, x11, tmp_path):
    program = tmp_path / "My Game.exe"
    harness.run(harness.need_program("x86_64-w64-mingw32-gcc"), "-o", program,
                Path(__file__).with_name("windows") / "game.c", "-lopengl32", "-lgdi32", check=True)
    env = {**x11, "WINEPREFIX": tmp_path / "prefix", "WINEDEBUG": "-all",
           "WINEDLLOVERRIDES": "mscoree,mshtml="}
    try:
        run = profile(harness.need_program("wine"), program, env=env, options=STACKS)
    finally:
        harness.run(harness.need_program("wineserver"), "--kill", env=env)
    assert scene.calls(run, "clear") == [scene.FRAMES]
    assert [process["command"] for process in run.report["processes"]] == [program.name]
    assert "opengl32.so" in folded(run)
