"""fips shares a program with MangoHud or apitrace, started in either order."""

import re
import sysconfig
from pathlib import Path

import pytest

import harness
from programs.expect import FRAMES, assert_simple_frames, python_client

pytestmark = pytest.mark.skipif(harness.is_sanitized(),
                                reason="their loader hooks crash AddressSanitizer as it starts")

each_order = pytest.mark.parametrize("fips_first", [True, False], ids=["fips-first", "fips-last"])


@pytest.fixture(params=["linked-and-loaded", "loaded"])
def client(request):
    """A command, and how many frames it shows."""
    if request.param == "loaded":
        return [*python_client("with_sdl2.py", "ctypes"), FRAMES], FRAMES
    return [harness.need_built("programs/glfw-glew"), FRAMES], FRAMES + 1


@pytest.fixture
def run_with(tmp_path, on_x11):
    """Runs the command under both launchers, and returns what fips measured."""
    def run(other, command, fips_first):
        capture = tmp_path / "capture.jsonl"
        fips = [harness.FIPS, "-o", capture, "--sample", "1"]
        result = harness.run(*(fips + other if fips_first else other + fips), *command,
                             env={**on_x11, "MANGOHUD_LOG_LEVEL": "debug"})
        assert result.returncode == 0, result.stderr
        return harness.Profiled(0, result.stdout, result.stderr, capture,
                                harness.read_report(capture))
    return run


@each_order
def test_mangohud(run_with, client, fips_first):
    command, frames = client
    run = run_with([harness.need_program("mangohud"), "--dlsym"], command, fips_first)
    assert_simple_frames(run, frames)
    # It prints this when it sets up its renderer, at the first swap that it sees.
    assert re.search(r"MANGOHUD.*GL version", run.stdout + run.stderr)


def test_mangohud_preloaded_first_is_named(preload, on_x11):
    harness.need_program("mangohud")
    folder = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), "mangohud")
    overlay = next(folder.glob("libMangoHud_opengl.so"), folder / "libMangoHud.so")
    run = preload(*python_client("with_pyopengl.py", "OpenGL.GLUT"), FRAMES,
                  env={**on_x11, "LD_PRELOAD": f"{overlay}:{harness.LIBFIPS}"})
    assert run.stderr.count("MangoHud hides swaps from fips") == 1


@each_order
def test_apitrace(run_with, client, fips_first, tmp_path, on_x11):
    command, frames = client
    apitrace = harness.need_program("apitrace")

    def calls_in(trace):
        return re.findall(r"^\d+ (\w+)", harness.run(apitrace, "dump", trace).stdout, re.MULTILINE)

    alone, shared = tmp_path / "alone", tmp_path / "shared"
    harness.run(apitrace, "trace", "-o", alone, *command, env=on_x11, check=True)
    assert_simple_frames(run_with([apitrace, "trace", "-o", shared], command, fips_first), frames)
    expected, calls = calls_in(alone), calls_in(shared)
    # By itself too, apitrace 11 misses the calls of GLFW 3.4, which loads libGLX.
    for name in "glXSwapBuffers", "glClear":
        assert calls.count(name) == expected.count(name)
    assert sum(call.startswith("glDrawArrays") for call in calls) == FRAMES
    if fips_first:  # apitrace then preloads itself ahead of us, and does not see our calls
        assert "glFinish" not in calls
