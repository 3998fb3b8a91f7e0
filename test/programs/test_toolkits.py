"""Small clients of the libraries through which programs reach GL."""

import ctypes.util
from pathlib import Path

import pytest

import harness
from programs.expect import CLIENTS, FRAMES, assert_measured, assert_simple_frames, python_client


@pytest.mark.parametrize("renderer", ["opengl", "opengles2"])
def test_sdl2(profile, on_x11, renderer):
    harness.need(ctypes.util.find_library("SDL2-2.0"), "SDL2")
    env = {**on_x11, "SDL_VIDEODRIVER": "x11", "SDL_RENDER_DRIVER": renderer}
    assert_simple_frames(profile(*python_client("with_sdl2.py", "ctypes"), FRAMES, env=env))


def test_glfw_and_glew(profile, on_x11):
    run = profile(harness.need_built("programs/glfw-glew"), FRAMES, env=on_x11)
    # GLFW clears and swaps a new window once.
    assert_simple_frames(run, frames=FRAMES + 1)


@pytest.mark.parametrize("backend", ["x11", "egl"])
def test_moderngl(profile, on_x11, backend):
    run = profile(*python_client("with_moderngl.py", "moderngl"), FRAMES, backend, env=on_x11)
    assert_simple_frames(run)
    assert run.row(op="read_pixels")["gpu_ms"] > 0
    assert run.report["frame_end"] == "readback"


def test_pyopengl(profile, on_x11):
    run = profile(*python_client("with_pyopengl.py", "OpenGL.GLUT"), FRAMES, env=on_x11)
    assert_simple_frames(run)


def test_gtk4(watch, on_x11):
    client = python_client("with_gtk4.py", "gi; gi.require_version('Gtk', '4.0')")
    env = {**on_x11, "GDK_BACKEND": "x11", "GSK_RENDERER": "gl", "GTK_A11Y": "none"}
    assert_measured(watch(*client, frames=FRAMES, env=env), "clear", "tex_image", "buffer_data")


@pytest.mark.parametrize("integration", ["xcb_glx", "xcb_egl"])
def test_qt_quick(watch, on_x11, integration):
    qml = Path("/usr/lib/qt6/bin/qml")
    harness.need(qml.exists(), qml)
    env = {**on_x11, "QT_QPA_PLATFORM": "xcb", "QT_XCB_GL_INTEGRATION": integration,
           "QSG_RENDER_LOOP": "threaded"}
    run = watch(qml, CLIENTS / "with_qt.qml", frames=FRAMES, env=env)
    assert_measured(run, "clear", "buffer_data")
