"""Scripts, helpers, programs that fips cannot enter, and awkward places to install it."""

import os
import re
import shutil
from pathlib import Path

import pytest

import harness
from support import scene


@pytest.fixture
def play():
    return harness.need_built("hazards/play")


@pytest.fixture
def script(tmp_path):
    def write(body):
        path = tmp_path / "script"
        path.write_text(f"#!/bin/sh\nset -e\n{body}\n")
        path.chmod(0o755)
        return path
    return write


@pytest.fixture(scope="module")
def helper_32_bit(tmp_path_factory):
    harness.need(Path("/lib/ld-linux.so.2").exists(), "a 32-bit C library")
    helper = tmp_path_factory.mktemp("i386") / "helper"
    harness.run(harness.need_program("i686-linux-gnu-gcc"), Path(__file__).with_name("empty.c"),
                "-o", helper, check=True)
    return helper


def assert_only_the_game_is_heard(run):
    scene.assert_played(run)
    assert len(run.report["processes"]) == 1
    assert harness.final_reports(run.stderr) == 1
    assert "ld.so" not in run.stderr
    assert "no OpenGL" not in run.stderr


def test_helpers_of_a_script_stay_silent(profile, options, script, play):
    helper = harness.need_built("hazards/empty")
    run = profile(script('test -z "$("$1" 2>&1)"; "$2"; "$1"'), helper, play, options=options)
    assert_only_the_game_is_heard(run)


def test_32_bit_helper_causes_no_loader_error(profile, options, script, play, helper_32_bit):
    run = profile(script('"$1"; exec "$2"'), helper_32_bit, play, options=options)
    assert_only_the_game_is_heard(run)


def test_each_process_that_draws_is_kept(profile, options, script, play):
    run = profile(script('"$1" & "$1"; wait $!'), play, options=options)
    scene.assert_played(run, copies=2)
    assert [process["frames"] for process in run.report["processes"]] == [scene.FRAMES] * 2
    assert len({row["pid"] for row in run.rows(op="shader")}) == 2


@pytest.mark.parametrize("existing", [["libm.so.6"], ["libm.so.6", harness.LIBFIPS, "librt.so.1"]],
                         ids=["other", "ours-too"])
@pytest.mark.parametrize("separator", [":", " "], ids=["colon", "space"])
def test_preloads_stay_and_ours_appears_once(profile, script, play, existing, separator):
    run = profile(script('echo "$LD_PRELOAD"; exec "$1"'), play,
                  env={"LD_PRELOAD": separator.join(map(str, existing))})
    entries = re.split("[: ]", run.stdout.strip())
    ours = [entry for entry in entries if "libfips" in entry]
    assert len(ours) == 1
    assert [entry for entry in entries if entry not in ours] == [
        entry for entry in existing if entry != harness.LIBFIPS]
    scene.assert_played(run)


def assert_no_gl_seen(run, cause):
    assert run.report["frames"] == 0
    assert cause in run.stderr.partition("no OpenGL")[2]


def test_static_program_is_explained(profile, tmp_path):
    # The message may quote the name, which must not give the cause away.
    shutil.copy(harness.need_built("hazards/empty-static"), tmp_path / "game")
    assert_no_gl_seen(profile("./game", cwd=tmp_path), "static")


def test_setuid_program_is_explained(profile, tmp_path):
    program = shutil.copy(harness.need_built("hazards/empty"), tmp_path / "game")
    if os.geteuid() == 0:
        shutil.chown(program, "nobody")
    os.chmod(program, 0o4755)
    assert_no_gl_seen(profile("./game", cwd=tmp_path), "setuid")


def test_dropped_preload_is_explained(profile, script, play):
    assert_no_gl_seen(profile(script('unset LD_PRELOAD; exec "$1"'), play), "LD_PRELOAD")


def test_vulkan_program_is_explained(profile):
    program = harness.need_built("hazards/vulkan")
    harness.need(harness.run(program).returncode == 0, "a Vulkan loader")
    assert_no_gl_seen(profile(program), "Vulkan")


@pytest.mark.parametrize("name", ["my tools", "tools:2"])
def test_fips_lives_in_a_folder_that_ld_preload_cannot_name(profile, options, play, tmp_path,
                                                            monkeypatch, name):
    folder = tmp_path / name
    folder.mkdir()
    shutil.copy(harness.LIBFIPS, folder)
    monkeypatch.setattr(harness, "FIPS", shutil.copy(harness.FIPS, folder))
    assert_only_the_game_is_heard(profile(play, options=options))
