"""Whatever the program does to its process, fips keeps its record and keeps out of the way."""

import functools
import os
import re
import signal

import pytest

import harness
from support import scene

# A shader cache opens and writes files, and starts threads, at times of its own choosing.
NO_CACHE = harness.NO_CACHE
FRAMES_IN_FLIGHT = 3


def assert_recorded_at_least(run, frames):
    assert run.report["frames"] >= frames
    assert len(run.rows(op="shader")) == 2
    scene.assert_timed(run)


def test_forked_child_repeats_nothing(unnoticed, preloads):
    run = unnoticed("lifetime", "fork_in_mid_frame", preloads=preloads, env=NO_CACHE)
    frames = scene.FRAMES + 1
    scene.assert_drawn(run, frames, [frames * scene.RED_DRAWS, frames * scene.GREEN_DRAWS])
    assert harness.final_reports(run.stderr) == 1
    assert len(run.report["processes"]) == 1


def test_child_forked_before_gl_is_measured_too(unnoticed, preloads):
    scene.assert_played(unnoticed("lifetime", "fork_before_gl", preloads=preloads), copies=2)


def test_no_gl_call_at_exit_or_in_a_forked_child(unnoticed, preloads):
    run = unnoticed("silent_exit", preloads=preloads, env=NO_CACHE)
    assert_recorded_at_least(run, scene.FRAMES)


@pytest.mark.parametrize("start", ["launcher", "preload"])
def test_capture_stays_put_when_the_directory_changes(tmp_path, monkeypatch, settings, start):
    (tmp_path / "down" / "down").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)
    run = {"launcher": functools.partial(harness.profile, options=[]),
           "preload": harness.preload}[start](
        "capture.jsonl", harness.need_built("hazards/lifetime"), "change_directory", "down",
        env=settings)
    scene.assert_played(run, plays=2)
    assert list(tmp_path.rglob("*.jsonl")) == [tmp_path / "capture.jsonl"]


@pytest.mark.parametrize("case, status", [
    ("end_by_immediate_exit", 3), ("end_by_exec", 4), ("end_by_crash", -signal.SIGABRT),
    ("end_by_kill", -signal.SIGKILL)])
def test_record_survives_an_abrupt_end(unnoticed, case, status):
    run = unnoticed("lifetime", case, status=status)
    assert_recorded_at_least(run, scene.FRAMES + 1 - FRAMES_IN_FLIGHT)
    assert harness.final_reports(run.stderr)


@pytest.mark.parametrize("case", ["draw_from_late_destructor", "exit_while_thread_draws"])
def test_wrappers_keep_forwarding_during_exit(unnoticed, preloads, case):
    run = unnoticed("lifetime", case, preloads=preloads, env=NO_CACHE)
    assert run.stdout
    assert_recorded_at_least(run, scene.FRAMES)
    assert harness.final_reports(run.stderr) == 1


@pytest.mark.parametrize("case", [
    "take_over_before_gl", "take_over_while_drawing", "take_over_stderr_too"])
def test_nothing_is_written_to_reused_descriptors(unnoticed, preloads, tmp_path, case):
    own = tmp_path / "own"
    run = unnoticed("descriptors", case, own, preloads=preloads, env={"FIPS_PERIOD": 1, **NO_CACHE})
    assert own.read_text() == ""
    assert_recorded_at_least(run, scene.FRAMES - FRAMES_IN_FLIGHT)


def test_descriptors_close_on_exec(unnoticed, preloads):
    scene.assert_played(unnoticed("descriptors", "list_inheritable", preloads=preloads))


@pytest.mark.parametrize("start", ["profile", "preload"])
def test_stderr_is_a_dead_pipe(request, settings, start):
    reader, writer = os.pipe()
    os.close(reader)
    command = [harness.need_built("hazards/descriptors"), "keep_default_signals"]
    with os.fdopen(writer) as dead_pipe:
        harness.need_success(harness.run(*command, stderr=dead_pipe))  # a driver may print too
        run = request.getfixturevalue(start)(*command, stderr=dead_pipe,
                                             env={**settings, "FIPS_PERIOD": 1})
    scene.assert_played(run)


def assert_warned_once_and_went_on(stderr):
    assert stderr.count("fips: warning:") == 1
    assert "Shader program" in stderr.partition("fips: warning:")[2]


def test_disk_is_full(settings):
    result = harness.run(harness.need_built("hazards/descriptors"), "keep_default_signals", env={
        "LD_PRELOAD": harness.LIBFIPS, "FIPS_OUTPUT": "/dev/full", **settings})
    assert result.returncode == 0, result.stderr
    assert_warned_once_and_went_on(result.stderr)


def test_capture_reaches_the_file_size_limit(unnoticed, preloads):
    run = unnoticed("descriptors", "limit_file_size", preloads=preloads,
                    env={"FIPS_PERIOD": 1, **NO_CACHE})
    assert_warned_once_and_went_on(run.stderr)


@pytest.fixture(scope="module")
def comma_locale(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    made = harness.run(harness.need_program("localedef"), "-i", "de_DE", "-f", "ISO-8859-1",
                       folder / "de_DE")
    harness.need(made.returncode == 0, "the locale sources")
    return {"LOCPATH": folder, "LC_ALL": "de_DE"}


def test_numbers_keep_their_points(unnoticed, preloads, comma_locale):
    run = unnoticed("process", "decimal_commas", preloads=preloads,
                    env={**comma_locale, "FIPS_INTERVAL": "0.0001"})
    scene.assert_played(run)
    assert re.search(r"\d\.\d", run.stderr)
    assert not re.search(r"\d,\d", run.stderr)
    assert "FIPS_INTERVAL" not in run.stderr


def test_sandbox_forbids_opening_files_and_starting_threads(unnoticed, preloads):
    run = unnoticed("process", "sandbox", preloads=preloads, env={"FIPS_PERIOD": 1, **NO_CACHE})
    scene.assert_played(run, plays=2)


def test_no_thread_or_signal_handler_is_added(unnoticed):
    scene.assert_played(unnoticed("process", "list_threads_and_handlers", env=NO_CACHE))
