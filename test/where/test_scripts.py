"""The helpers for Python and LuaJIT, fips_event itself, and call sites in JIT code."""

import platform
import sys
from pathlib import Path

import pytest

import harness
from where import reports

BINDINGS = harness.SOURCE / "bindings"
PATHS = {"PYTHONPATH": BINDINGS, "PYTHONDONTWRITEBYTECODE": 1, "LUA_PATH": BINDINGS / "?.lua"}
PYTHON = Path(sys.executable)
SCRIPTS = ["regions.py", "regions.lua"]


def command(script):
    interpreter = PYTHON if script.endswith(".py") else Path(harness.need_program("luajit"))
    return (interpreter, harness.SOURCE / "test/where/scripts" / script,
            harness.need_built("where/libstage.so"))


def groups(run):
    return {(*row["path"], row["source"]): row["calls"]
            for row in reports.regroup(run, "group").rows() if row["path"]}


@pytest.mark.parametrize("script", SCRIPTS)
def test_regions_have_the_scripts_own_lines(stage, script):
    def place(text):
        return reports.place_of(text, f"scripts/{script}")
    run = stage(*command(script), env=PATHS, options=reports.STEADY)
    assert groups(run) == {("outer", place('"outer"')): 4,
                           ("outer", "Level.draw", place(" bare")): 2,
                           ("outer", "failing", place('"failing"')): 1,
                           ("outer", "café", place('"caf')): 1}
    assert set(run.stdout.lower().split()) == {"true"}


@pytest.mark.parametrize("script", SCRIPTS)
def test_frame_end(stage, script):
    run = stage(*command(script), "end-frames", env=PATHS)
    assert (run.report["frames"], run.report["frame_end"]) == (2 * reports.FRAMES, "marker")


@pytest.mark.parametrize("script", SCRIPTS)
def test_scripts_run_without_fips(script):
    result = harness.run(*command(script), "end-frames", env={**reports.ENVIRONMENT, **PATHS})
    assert (result.returncode, result.stderr) == (0, "")
    assert set(result.stdout.lower().split()) == {"false"}


def without_fips(*words):
    result = harness.run(*words, env={**reports.ENVIRONMENT, **PATHS})
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.splitlines()


@pytest.mark.parametrize("form", ["bare", "named"])
def test_the_decorator_changes_nothing_that_it_decorates(stage, form):
    python, script, library = command("decorated.py")
    expected = without_fips(python, script, "none", library)
    assert without_fips(python, script, form, library) == expected
    run = stage(python, script, form, library, env=PATHS, options=reports.STEADY)
    assert run.stdout.splitlines() == expected
    drawing = [path for path, calls in groups(run).items() if calls]
    assert {path[-2] for path in drawing} == ({"named"} if form == "named" else {
        "plain", "cached", "stacked", "dispatched", "original", "rebound", "Counter",
        "Shape.method", "Shape.static", "Shape.of_class", "Shape.inside", "Shape.area",
        "Shape.once", "Shape.remembered"})


def test_lua_regions_pass_on_tracebacks_errors_results_and_yields(stage):
    run = stage(*command("errors.lua"), env=PATHS, options=reports.STEADY)
    assert run.stdout.splitlines() == without_fips(*command("errors.lua"))
    assert run.stdout.startswith("true\ttrue\n" * 2) and "errors.lua:28: blame" in run.stdout
    assert {path[:-1] for path in groups(run)} == {
        ("after an error",), ("after a dead coroutine",), ("catching",), ("catching", "caught"),
        ("yielding",), ("resuming",), ("parent",), ("parent", "child"),
        ("catching", "failing"), ("results",), ("outer",), ("outer", "inner")}


def test_event_keeps_no_pointer_and_ignores_what_it_does_not_know(stage):
    run = stage(PYTHON, "-c", """if True:
        import ctypes, sys
        stage, send = ctypes.CDLL(sys.argv[1]), ctypes.CDLL(None).fips_event
        stage.stage_open_loaded()
        file = ctypes.create_string_buffer(16)
        for file.value in b"a/one.js", b"a/two.js", b"":
            send(1, b"same", file, 7)
            send(99, None, None, 0)
            stage.stage_draw()
            send(2, None, None, 0)
        stage.stage_swap()""", harness.need_built("where/libstage.so"), options=reports.STEADY)
    assert groups(run) == {("same", "one.js:7"): 1, ("same", "two.js:7"): 1, ("same", None): 1}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="generates x86-64 code")
@pytest.mark.parametrize("kind", ["whole", "link"])
def test_jit_code_is_named_from_the_perf_map(stage, tmp_path, kind):
    run = stage(*command("jit.py"), kind, cwd=tmp_path, options=(*reports.STEADY, "--by", "site"))
    sites = {row["name"]: row["calls"] for row in reports.regroup(run, "site").rows()
             if row["name"] != "SwapBuffers"}
    reports.assert_fits(run.stderr)
    if kind == "whole":
        assert sites == {"draw_sky?[2J": 1, ("JS:*water " + "w" * 255)[:255]: 2, "py::rocks": 3,
                         "(unknown code)": 4}
    else:
        assert sites.pop("(unknown code)") == 1 + 2 + 4 and list(sites.values()) == [3]
