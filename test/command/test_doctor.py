"""How close a method comes is for the benchmark; here, that the doctor's sums are right."""

import json

import pytest

from harness import DRIVERS, FIPS, run


@pytest.mark.parametrize("driver", DRIVERS)
def test_grades_every_method(driver):
    result = run(FIPS, "doctor", "--frames", 2, "--format", "json", env=DRIVERS[driver])
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert driver in found["renderer"] and found["auto"] == "serial" and not found["in_frame"]
    truth, serial = found["truth"], found["methods"]["serial"]
    assert sum(serial["shares"].values()) == pytest.approx(100, abs=0.1)
    errors = [abs(serial["shares"][part] - share) for part, share in truth["shares"].items()]
    assert serial["worst_points"] == pytest.approx(max(errors), abs=0.05)
    assert serial["total_percent"] == pytest.approx(
        100 * (serial["gpu_ms"] / truth["gpu_ms"] - 1), abs=0.5, rel=5e-3)


def test_hardware_has_a_second_truth_for_its_queries():
    result = run(FIPS, "doctor", "--frames", 2, "--format", "json",
                 env={**DRIVERS["llvmpipe"], "force_gl_renderer": "Some GPU"})
    found = json.loads(result.stdout)
    assert found["auto"] == "timestamp"
    for method, truth in ("timestamp", "in_frame"), ("serial", "truth"):
        grade = found["methods"][method]
        assert grade["against"] == truth
        assert grade["total_percent"] == pytest.approx(
            100 * (grade["gpu_ms"] / found[truth]["gpu_ms"] - 1), abs=0.5, rel=5e-3)


def test_text_names_the_choice():
    result = run(FIPS, "doctor", "--frames", 1, env=DRIVERS["llvmpipe"])
    assert "auto picks serial" in result.stdout
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_without_a_driver():
    result = run(FIPS, "doctor", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"})
    assert result.returncode == 2 and "cannot open a GL context" in result.stderr
