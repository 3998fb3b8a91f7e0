"""Every way into GL leads to the same figures."""

import pytest

import harness
from support import scene

# A route is a build of matrix.c and the options that make it load its libraries.
GLX_ROUTES = {
    "libGL": "glx-libgl",
    "libGLX+libOpenGL": "glx-libopengl",
    "glXGetProcAddress": "glx-proc-address",
    "glXGetProcAddressARB": "glx-proc-address-arb",
    "dlopen-libGL": "glx-dlopen -w libGL.so.1 -g libGL.so.1",
    "dlopen-libGLX+libOpenGL": "glx-dlopen -w libGLX.so.0 -g libOpenGL.so.0",
    "dlopen-glXGetProcAddress": "glx-dlopen -w libGLX.so.0 -f glXGetProcAddress",
    "dlopen-glXGetProcAddressARB": "glx-dlopen -w libGL.so.1 -f glXGetProcAddressARB",
}
EGL_ROUTES = {
    "libEGL+libGL": "egl-libgl",
    "libEGL+libOpenGL": "egl-libopengl",
    "libEGL+libGLESv2": "egl-libgles",
    "eglGetProcAddress": "egl-proc-address",
    "dlopen-libEGL+libGL": "egl-dlopen -w libEGL.so.1 -g libGL.so.1",
    "dlopen-libEGL+libOpenGL": "egl-dlopen -w libEGL.so.1 -g libOpenGL.so.0",
    "dlopen-libEGL+libGLESv2": "egl-dlopen -w libEGL.so.1 -g libGLESv2.so.2",
    "dlopen-eglGetProcAddress": "egl-dlopen -w libEGL.so.1 -f eglGetProcAddress",
}
DESKTOP = ["compat", "core"]
GLES = ["gles2", "gles3"]


def with_apis(routes):
    """Pairs each route with the APIs that its libraries are meant for."""
    for route in routes:
        apis = DESKTOP + GLES if "ProcAddress" in route else GLES if "GLES" in route else DESKTOP
        yield from ((route, api) for api in apis)


@pytest.fixture(params=["launcher", "preload"])
def check(request, profile, preload):
    def play(command, api, *options, env=None):
        program, *arguments = command.split()
        # Asked for GLES 2, Mesa would give 3.2.
        version = {"MESA_GLES_VERSION_OVERRIDE": "2.0"} if api == "gles2" else {}
        start = profile if request.param == "launcher" else preload
        run = start(harness.need_built(f"loading/{program}"), *arguments, "-a", api, *options,
                    env={**(env or {}), **version})
        scene.assert_played(run)
        assert scene.calls(run, "swap") == [scene.FRAMES]
        assert harness.final_reports(run.stderr)
        assert "Shader program" in run.stderr
        assert run.stdout == ""
    return play


@pytest.mark.parametrize("route, api", with_apis(GLX_ROUTES))
def test_glx(check, x11, route, api):
    check(GLX_ROUTES[route], api, env=x11)


@pytest.mark.parametrize("route, api", with_apis(EGL_ROUTES))
def test_egl_without_a_display(check, route, api):
    check(EGL_ROUTES[route], api)


@pytest.mark.software
@pytest.mark.parametrize("platform", ["x11", "wayland"])
@pytest.mark.parametrize("route, api", [
    ("libEGL+libOpenGL", "compat"), ("libEGL+libGLESv2", "gles2"),
    ("dlopen-libEGL+libGLESv2", "gles3"), ("dlopen-eglGetProcAddress", "core")])
def test_egl_in_a_window(check, request, platform, route, api):
    check(EGL_ROUTES[route], api, "-p", platform, env=request.getfixturevalue(platform))


@pytest.mark.software
@pytest.mark.parametrize("platform, route", [
    ("x11", "libEGL+libGLESv2"), ("wayland", "dlopen-eglGetProcAddress")])
@pytest.mark.parametrize("vendor", ["KHR", "EXT"])
def test_swap_with_damage_ends_one_frame(check, request, platform, route, vendor):
    check(EGL_ROUTES[route], "gles3", "-p", platform, "-s", f"eglSwapBuffersWithDamage{vendor}",
          env=request.getfixturevalue(platform))
