"""fips makes nobody wait for ever, and speaks up about a call that does not return."""

import contextlib
import os
import re
import signal
import subprocess
import threading

import pytest

import harness
from support import scene

PATIENCE_S = 60


@contextlib.contextmanager
def started(*command, env=None):
    """The program runs until its input is closed."""
    with subprocess.Popen([str(word) for word in command], env=harness.environment(env), text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        watchdog = threading.Timer(PATIENCE_S, process.kill)
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def test_measuring_resumes_after_longjmp(unnoticed):
    scene.assert_played(unnoticed("unreturned", "jump_out"), plays=2)


def test_warning_when_it_cannot_resume(unnoticed):
    run = unnoticed("unreturned", "jump_out_and_stay_deeper")
    assert run.stderr.count("a GL call has not returned") == 1


def test_launcher_names_a_call_that_hangs_but_not_an_idle_program(tmp_path):
    command = ["--sample", "1", harness.need_built("hazards/unreturned")]
    with (started(harness.FIPS, *command, "idle") as idle,
          started(harness.FIPS, *command, "hang") as freed,
          started(harness.FIPS, "-o", tmp_path / "run", *command, "hang") as killed):
        warning, last = (next(line for line in hung.stderr if "warning" in line)
                         for hung in (freed, killed))
        assert re.search(rf"unreturned \(pid \d+\) has been in glDrawArrays for 5 s, in frame "
                         rf"{scene.FRAMES};.* Shader program \d+ .*endless", warning)
        for process in freed, idle:
            assert not re.search("has been in|hung", process.communicate()[1])
        assert freed.returncode == idle.returncode == 0
        os.kill(int(re.search(r"pid (\d+)", last)[1]), signal.SIGKILL)
        live = killed.stderr.read()
    for report in live, harness.run(harness.FIPS, "report", tmp_path / "run").stdout:
        assert f"It hung in frame {scene.FRAMES}: glDrawArrays had not returned after " in report
    for name in last.partition("work: ")[2].strip(), re.search(r"--shader (\w+)", live)[1]:
        source = harness.run(harness.FIPS, "report", tmp_path / "run", "--shader", name).stdout
        assert "endless" in source and "void main" in source


@pytest.mark.parametrize("program, case", [
    ("contexts", "recreate_contexts"), ("contexts", "destroy_current_context"),
    ("contexts", "concurrent_threads"), ("contexts-glx", "recreate_contexts"),
    ("egl_teardown", "terminate_and_start_again"), ("programs", "relink")])
@pytest.mark.skipif(harness.is_sanitized(), reason="the sanitizers wrap the same functions")
def test_no_lock_is_held_across_a_loader_call(preload, x11, program, case):
    spy = harness.need_built("hazards/libraries/liblock-spy.so")
    run = preload(harness.need_built(f"hazards/{program}"), case, env={
        **x11, "LD_PRELOAD": f"{harness.LIBFIPS}:{spy}", "FIPS_METHOD": "timestamp",
        "FIPS_FILMSTRIP": 1, "FIPS_STACKS": 1})
    assert "lock spy: saw locks" in run.stderr


MANY_FRAMES = 100 * scene.FRAMES


def test_slow_reader_of_stderr_holds_nobody_up_and_misses_nothing():
    env = {"LD_PRELOAD": harness.LIBFIPS, "FIPS_PERIOD": 2}
    with started(harness.need_built("hazards/many_frames"), env=env) as process:
        assert process.stdout.readline() == "drawn\n"
        stderr = process.communicate()[1]
    assert len(stderr) > 65536, "a pipe holds all of it"
    assert stderr.count(" fps") > MANY_FRAMES // 2
    assert harness.final_reports(stderr)


def test_slow_reader_of_the_capture_holds_nobody_up_and_misses_nothing(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    env = {"LD_PRELOAD": harness.LIBFIPS, "FIPS_OUTPUT": pipe, "FIPS_QUIET": 1, "FIPS_SAMPLE": 1}
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader, \
            started(harness.need_built("hazards/many_frames"), env=env) as process:
        assert process.stdout.readline() == "drawn\n"
        process.stdin.close()
        os.set_blocking(reader.fileno(), True)
        (capture := tmp_path / "capture.jsonl").write_bytes(reader.read())
        assert "fips" not in process.stderr.read()
    assert capture.stat().st_size > 65536, "a pipe holds all of it"
    assert harness.read_report(capture)["frames"] == MANY_FRAMES
