"""scripts/check-layers, on this tree and on small ones that each break a rule."""

import subprocess
import sys

import pytest

import harness


def check(source, build):
    return harness.run(sys.executable, "-B", harness.SOURCE / "scripts/check-layers",
                       "--source", source, "--build", build)


def check_tree(root, includes, code="", compiled_as="base_map.c"):
    for name, header in includes.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f'#include "{header}"\n')
    folder = root / "build/libfips"
    folder.mkdir(parents=True)
    subprocess.run(["cc", "-fPIC", "-c", "-xc", "-o", f"{compiled_as}.o", "-"], cwd=folder,
                   input=code + "int use(void) { return 0; }", text=True, check=True)
    subprocess.run(["ar", "rc", "liblayer.a", f"{compiled_as}.o"], cwd=folder, check=True)
    return check(root, root / "build")


def test_the_source_keeps_to_its_layers():
    result = check(harness.SOURCE, harness.BUILD)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("name, header, allowed", [
    ("libfips/gl/measure/timer.c", "gl/state/state.h", True),
    ("libfips/gl/state/state.h", "gl/measure/timer.h", False),
    ("libfips/base/map.c", "../records/frame.h", False),
    ("libfips/gl/loader/bindings.h", "gl_api.h", True),
    ("libfips/sinks/capture.c", "gl_api.h", False),
    ("cli/main.c", "gl/driver/driver.h", True),
    ("cli/main.c", "recorder/recorder.h", False)])
def test_includes_run_one_way(tmp_path, name, header, allowed):
    result = check_tree(tmp_path, {name: header})
    assert (result.returncode, result.stderr) == (
        (0, "") if allowed else (1, f"{name}: may not include {header}\n"))


@pytest.mark.parametrize("includes, complaint", [
    ({"libfips/base/a.h": "base/b.h", "libfips/base/b.h": "base/a.h"}, "include cycle"),
    ({"libfips/extra/a.c": "base/map.h"}, "is in no layer")])
def test_faulty_layout_is_refused(tmp_path, includes, complaint):
    result = check_tree(tmp_path, includes)
    assert result.returncode == 1 and complaint in result.stderr


@pytest.mark.parametrize("code, compiled_as, allowed", [
    ("int total = 1;", "base_map.c", False),
    ("_Thread_local int total;", "base_map.c", False),
    ("int f(void) { static int total; return total++; }", "base_map.c", False),
    ("int f(void) { static int warned; return warned++; }", "base_map.c", True),
    ('const char *const total[] = {"a"};', "base_map.c", True),
    ("int total;", "preload_globals.c", True)])
def test_writable_data_is_in_one_file(tmp_path, code, compiled_as, allowed):
    result = check_tree(tmp_path, {}, code, compiled_as)
    assert (result.returncode, "total" in result.stderr) == (not allowed, not allowed)
