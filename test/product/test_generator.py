import json
import shutil
import sys

import pytest

import harness


def check(specs):
    options = json.loads((harness.BUILD / "meson-info/intro-buildoptions.json").read_text())
    registry = next(option["value"] for option in options if option["name"] == "registry")
    return harness.run(sys.executable, "-B", harness.SOURCE / "scripts/generator/generate.py",
                       "--registry", registry, "--specs", specs, "--check")


def test_every_call_of_a_timed_family_is_classified_or_excluded():
    result = check(harness.SOURCE / "specs")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("replacement, complaint", [
    ("", "not classified: glCopyPixels"),
    ("glCopyPixles | copy_pixels", "glCopyPixles is not in the registry"),
    ("glCopyPixels | copy_pixels | later: f()", "expected NAMES")])
def test_faulty_table_is_refused(tmp_path, replacement, complaint):
    table = shutil.copytree(harness.SOURCE / "specs", tmp_path / "specs") / "calls.txt"
    table.write_text(table.read_text().replace("glCopyPixels | copy_pixels", replacement))
    result = check(table.parent)
    assert result.returncode == 1 and complaint in result.stderr
