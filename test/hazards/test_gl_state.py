"""fips leaves GL's errors, queries, display lists and pixels as the program made them."""

import pytest

import harness
from support import scene
from support.scene import GREEN, RED

EVERY_METHOD = True


@pytest.mark.parametrize("case, api", [
    ("pending_error", "core"), ("pending_error", "gles3"), ("no_error_context", "core"),
    ("debug_callback", "compat"), ("debug_callback", "core"), ("debug_callback", "gles3"),
    ("failed_use_program", "core")])
def test_errors(unnoticed, case, api):
    scene.assert_played(unnoticed("errors", case, api))


@pytest.mark.software
@pytest.mark.parametrize("api, env", [
    ("compat", {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_EXTENSION_OVERRIDE":
                "-GL_ARB_timer_query -GL_EXT_timer_query -GL_ARB_query_buffer_object"}),
    ("gles2", {"MESA_GLES_VERSION_OVERRIDE": "2.0",
               "MESA_EXTENSION_OVERRIDE": "-GL_EXT_disjoint_timer_query"})], ids=["gl", "gles"])
def test_timer_functions_are_found_but_not_supported(unnoticed, api, env):
    run = unnoticed("play", api, env={**harness.DRIVERS["softpipe"], **env})
    scene.assert_played(run)
    assert run.report["method"] == "serial"


@pytest.mark.parametrize("case", [
    "own_elapsed", "own_elapsed_indexed", "own_elapsed_on_gles", "own_elapsed_across_frames"])
def test_program_takes_over_the_elapsed_query(unnoticed, method, case):
    run = unnoticed("queries", case)
    scene.assert_played(run, plays=2)
    assert run.report["method"] in {"default": ["serial", "timestamp"],
                                    "serial": ["serial"]}.get(method, ["timestamp"])


@pytest.mark.parametrize("case", [
    "own_timestamps", "own_occlusion_and_statistics", "no_current_query", "end_without_begin",
    "invented_names", "invented_names_in_mid_frame", "unused_names", "query_buffer_left_bound",
    "query_buffer_deleted"])
def test_queries(unnoticed, case):
    scene.assert_played(unnoticed("queries", case), plays=2)


@pytest.mark.software
@pytest.mark.parametrize("extra", [{}, {"FIPS_FILMSTRIP": 1}], ids=["plain", "filmstrip"])
@pytest.mark.parametrize("case", ["several_shaders", "across_frames"])
def test_occlusion_counts_are_unchanged(unnoticed, method, case, extra):
    run = unnoticed("counting", case, env={**harness.DRIVERS["llvmpipe"], **extra})
    # Few scenes show llvmpipe's fault, so check too that there was no drain to time these by.
    if method in ("default", "serial"):
        assert [row["gpu_ms"] for row in run.rows(op="shader")] == [None, None]


@pytest.mark.software
def test_query_that_holds_one_shader_is_timed(unnoticed):
    scene.assert_timed(unnoticed("counting", "one_shader_each", env=harness.DRIVERS["llvmpipe"]))


@pytest.mark.parametrize("case", [
    "immediate_mode", "call_lists", "list_inside_begin", "list_holds_begin", "list_holds_end",
    "nested_list_holds_begin", "compiling_is_not_drawing", "failed_new_list"])
def test_lists_and_immediate_mode(unnoticed, case):
    scene.assert_played(unnoticed("legacy", case))


def test_measuring_goes_on_after_a_failed_begin(unnoticed):
    run = unnoticed("legacy", "failed_begin")
    assert scene.calls(run, "shader") in ([RED, GREEN], [RED, GREEN + scene.FRAMES])
    scene.assert_timed(run)


def test_list_that_executes_as_it_compiles_gains_no_query(unnoticed):
    run = unnoticed("legacy", "compile_and_execute")
    assert run.report["frames"] == scene.FRAMES
    assert scene.calls(run, "shader") == [RED, GREEN + 1]


def test_list_left_open_across_a_swap_gains_no_query(unnoticed):
    scene.assert_drawn(unnoticed("legacy", "list_open_across_swap"), scene.FRAMES + 1,
                       [RED + scene.RED_DRAWS, GREEN + scene.GREEN_DRAWS + 1])


def test_list_switches_the_program_when_called_not_when_compiled(unnoticed):
    run = unnoticed("legacy", "list_switches_program")
    # The glCallList is itself a draw call, which belongs to either program equally well.
    assert scene.calls(run, "shader") in ([RED + scene.FRAMES, GREEN], [RED, GREEN + scene.FRAMES])
    scene.assert_timed(run)


def test_list_holds_a_query(unnoticed):
    run = unnoticed("legacy", "list_holds_query")
    scene.assert_played(run)
    assert run.report["method"] == "serial"


@pytest.mark.software
@pytest.mark.parametrize("driver", harness.DRIVERS)
def test_pixels_are_identical(unnoticed, driver):
    run = unnoticed("pixels", env=harness.DRIVERS[driver])
    assert len(set(run.stdout.split())) > 100, "the picture is too plain to show a difference"
    assert harness.DRIVERS[driver].get("force_gl_renderer", driver) in run.report["renderer"]
    scene.assert_drawn(run, scene.FRAMES, [scene.FRAMES, RED, GREEN])


def test_pixels_are_identical_on_the_present_driver(unnoticed):
    scene.assert_drawn(unnoticed("pixels"), scene.FRAMES, [scene.FRAMES, RED, GREEN])


@pytest.mark.parametrize("case", ["several_shaders", "across_frames"])
def test_occlusion_counts_are_unchanged_on_the_present_driver(unnoticed, case):
    assert min(map(int, unnoticed("counting", case).stdout.split())) > 0
