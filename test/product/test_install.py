import json
import re

import pytest

import harness
from fake import scripted
from product import help_text


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    result = harness.run(harness.need_program("meson"), "install", "-C", harness.BUILD,
                         "--no-rebuild", "--destdir", folder / "staged")
    assert result.returncode == 0, result.stdout + result.stderr
    return (folder / "staged").rename(folder / "moved")


def test_installation_works_wherever_it_is_moved(moved):
    command, = moved.glob("**/bin/fips")
    assert "whole run" in harness.run(command, *scripted.command("plain")).stderr
    assert str(moved) in harness.run(command, "printenv", "LD_PRELOAD").stdout


def test_installation_is_complete(moved):
    pages = [f"man/man1/fips-{command}.1" for command in help_text.read().commands]
    for name in ["include/fips.h", "pkgconfig/fips.pc", "man/man1/fips.1", "man/man3/fips.h.3",
                 *pages, "bash-completion/completions/fips", "zsh/site-functions/_fips",
                 "man/man3/fips_event.3", "*-packages/fips.py", "share/lua/5.1/fips.lua"]:
        assert list(moved.glob(f"**/{name}")), name


def test_debian_package_has_the_projects_version():
    project = json.loads((harness.BUILD / "meson-info/intro-projectinfo.json").read_text())
    changelog = (harness.SOURCE / "debian/changelog").read_text()
    assert re.match(r"fips \((.*?)\)", changelog)[1] == project["version"]
