"""scripts/validate writes a page that says what happened."""

import sys
from pathlib import Path

import pytest

import harness


@pytest.fixture
def validate(tmp_path):
    """The page goes in the build folder, so this gives it one of links."""
    for entry in harness.BUILD.iterdir():
        if entry.suffix != ".md":
            (tmp_path / entry.name).symlink_to(entry)
    return lambda *sections, env: harness.run(
        sys.executable, "-B", harness.SOURCE / "bench/validate.py", "--build", tmp_path, *sections,
        env={**harness.DRIVERS["llvmpipe"], **env})


def test_page_counts_tests_and_names_those_that_the_driver_cannot_run(validate):
    result = validate("hazards", env={
        "MESA_GL_VERSION_OVERRIDE": "2.1", "force_gl_renderer": "Some <GPU>",
        "PYTEST_ADDOPTS": "-k 'default and (test_errors and debug_callback or test_glx)'"})
    assert result.returncode == 0, result.stderr
    page = Path(result.stdout.strip())
    assert page.name == "validation-some-gpu.md"
    assert "\n    Some <GPU>\n" in page.read_text()
    assert "| hazards | good | 2 passed, 0 failed, 1 skipped |" in page.read_text()
    assert "debug_callback-core]\n      fails without fips" in page.read_text()


def test_a_section_that_tests_nothing_is_not_good(validate):
    result = validate("conclusions", env={"PYTEST_ADDOPTS": "-k nothing"})
    assert result.returncode == 1
    assert "| conclusions | **not good** | 0 passed" in Path(result.stdout.strip()).read_text()


def test_without_a_driver(validate):
    result = validate(env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"})
    assert result.returncode == 2 and "cannot open a GL context" in result.stderr
