"""How close a method comes is for the benchmark; here, that the doctor's sums are right."""

import json
import re

import pytest

from harness import DRIVERS, FIPS, SOFTWARE, run


def assert_graded(grade, truth):
    assert sum(grade["shares"].values()) == pytest.approx(100, abs=0.1)
    errors = [abs(grade["shares"][part] - share) for part, share in truth["shares"].items()]
    assert grade["worst_points"] == pytest.approx(max(errors), abs=0.05)
    assert grade["total_percent"] == pytest.approx(
        100 * (grade["gpu_ms"] / truth["gpu_ms"] - 1), abs=0.5, rel=5e-3)


def assert_best_errs_least(found):
    def badness(*grades):
        return max(max(grade["worst_points"] / 3, abs(grade["total_percent"]) / 15)
                   for grade in grades)
    both = {method: (grade, found["starved"]["methods"][method])
            for method, grade in found["methods"].items()}
    of_method = {method: badness(*grades) for method, grades in both.items() if all(grades)}
    keeps_auto = of_method["auto"] <= 1 or found["machine_was_busy"]
    expected = of_method["auto"] if keeps_auto else min(of_method.values())
    assert badness(found["best"]) == expected
    assert found["best"]["good"] == (expected <= 1)


def assert_account_graded(account):
    truth, measured = account["truth"], account["measured"]
    parts = ["program_ms", "sleep_ms", "gl_ms"]
    assert truth["sleep_ms"] >= 10 and truth["program_ms"] > 0
    errors = [abs(truth[part] - measured[part]) for part in parts]
    worst = max(*errors, truth["wait_ms"] - measured["wait_ms"])
    assert account["worst_points"] == pytest.approx(
        100 * worst / sum(truth[part] for part in parts), abs=0.2)


@pytest.mark.parametrize("driver", SOFTWARE)
def test_grades_every_method(driver):
    result = run(FIPS, "doctor", "--frames", 2, "--format", "json", env=DRIVERS[driver])
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert driver in found["renderer"] and found["auto"] == "serial" and not found["in_frame"]
    assert ("compute" in found["truth"]["shares"]) == (driver != "softpipe")
    assert list(found["starved"]["truth"]["shares"]) == ["light", "medium"]
    for trial in found, found["starved"]:
        assert_graded(trial["methods"]["serial"], trial["truth"])
    assert_best_errs_least(found)
    assert_account_graded(found["account"])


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
    assert re.search(r"--method \w+ .*: off by up to [\d.]+ points", result.stdout)
    assert max(map(len, result.stdout.splitlines())) <= 80


def test_without_a_driver():
    result = run(FIPS, "doctor", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"})
    assert result.returncode == 2 and "cannot open a GL context" in result.stderr
