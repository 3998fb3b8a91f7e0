"""The dynamic loader answers as it would without fips, and GL is measured however it arrives."""

import re
from pathlib import Path

import pytest

import harness
from support import scene


@pytest.mark.parametrize("case", [
    "next_is_relative_to_the_caller", "gl_from_next", "gl_from_default", "gl_from_own_handle",
    "gl_from_several_libraries", "success_leaves_no_dlerror", "pending_dlerror_survives",
    "proc_address_of_anything"])
def test_lookups(unnoticed, case):
    scene.assert_played(unnoticed("lookup", case))


def test_errno_survives(unnoticed):
    # Printing and writing at every frame gives fips the most chances to spoil it.
    scene.assert_played(unnoticed("lookup", "errno_survives", env={"FIPS_PERIOD": 1}), plays=2)


@pytest.mark.parametrize("case", [
    "plugin_by_runpath", "plugin_by_origin", "probe_before_loading", "probe_unrelated_handles",
    "weak_references", "two_threads_during_dlopen"])
def test_program_that_loads_gl_later(unnoticed, case):
    scene.assert_played(unnoticed("plugins", case))


def test_plugin_finds_its_own_scope(unnoticed):
    run = unnoticed("plugins", "plugin_looks_up_own_scope")
    scene.assert_played(run)
    assert scene.calls(run, "draw_pixels") == [1]


def test_gl_is_unloaded_and_loaded_again(unnoticed):
    scene.assert_played(unnoticed("plugins", "unload_and_reload"), copies=2)


@pytest.mark.parametrize("case", ["plugin_with_deepbind", "plugin_in_own_namespace"])
def test_isolated_plugin_runs_and_its_host_is_measured(unnoticed, case):
    scene.assert_played(unnoticed("plugins", case))


@pytest.mark.parametrize("route", ["linked", "loaded"])
def test_constructor_draws_before_fips_has_started(unnoticed, route):
    scene.assert_played(unnoticed(f"early-{route}"))


def test_program_has_globals_named_like_gl_functions(unnoticed):
    scene.assert_played(unnoticed("play-own-globals"))


def test_program_is_bound_to_an_older_dlsym(unnoticed):
    scene.assert_played(unnoticed("old_dlsym"))


def test_program_is_built_with_address_sanitizer(unnoticed):
    # The driver leaks, so this also shows that the launcher keeps the user's own options.
    scene.assert_played(unnoticed("play-asan", env={"ASAN_OPTIONS": "detect_leaks=0"}))


def dynamic_symbols(library, which):
    result = harness.run(harness.need_program("nm"), "--dynamic", f"--{which}-only", library)
    assert result.returncode == 0, result.stderr
    return {line.split()[-1] for line in result.stdout.splitlines()}


def linked_libraries(binary):
    return dict(re.findall(r"(\S+) => (/\S+)", harness.run("ldd", binary).stdout))


def test_library_uses_no_private_symbols():
    imports = dynamic_symbols(harness.LIBFIPS, "undefined")
    assert imports
    assert [name for name in imports if "GLIBC_PRIVATE" in name] == []


def test_library_brings_no_gl_with_it():
    libraries = linked_libraries(harness.LIBFIPS)
    assert "libc.so.6" in libraries
    assert [name for name in libraries if "GL" in name] == []


def test_library_exports_only_what_a_weak_reference_could_find_without_it():
    folder = Path(linked_libraries(harness.need_built("hazards/play"))["libEGL.so.1"]).parent
    system = set().union(*(dynamic_symbols(folder / name, "defined") for name in [
        "libGL.so.1", "libEGL.so.1", "libGLX.so.0", "libOpenGL.so.0", "libGLESv2.so.2"]))
    exports = {name.split("@")[0] for name in dynamic_symbols(harness.LIBFIPS, "defined")}
    assert {name for name in exports if name.startswith(("gl", "egl"))} - system == set()
    assert "glClear" in exports
    assert "dlopen" not in exports
