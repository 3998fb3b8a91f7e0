"""The launcher as a user meets it: options, statuses, signals and outputs."""

import os
import pty
import re
import signal
import subprocess

import pytest

import harness
from fake import scripted
from harness import FIPS, run
from where.reports import assert_fits

GAME = scripted.command("plain")
DEMO = harness.BUILD / "demo/fips-demo"


def start_demo(*prefix, **options):
    """Returns once the demo has printed a live report."""
    process = subprocess.Popen([*prefix, FIPS, "-p", "2", DEMO, "600"], stderr=subprocess.PIPE,
                               text=True, env=harness.environment(), **options)
    assert any(line.startswith("fips: frame") for line in process.stderr)
    return process


def child_of(process):
    with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:
        return int(children.read())


def assert_reported_and_died(process, number):
    assert harness.final_reports(process.communicate(timeout=120)[1])
    assert process.returncode == -number


@pytest.mark.parametrize("options, cause", [
    (["--nonsense"], "--nonsense"), (["-x"], "-x"), (["--sample", "0"], "from 1"),
    (["--sample", "1.5"], "whole number"), (["--method", "fast"], "elapsed, timestamp or serial"),
    (["--interval", "-1"], "'-1'"), (["--overhead", "0"], "0.001"), (["--by", "x"], "group"),
    (["--start", "5", "--end", "5"], "greater than"), (["-o", ""], "file name"),
    (["-o", "/nonexistent/capture"], "No such file"), (["-o", "/"], "directory"),
    (["-o", "/dev/full"], "No space"), (["--quiet=1"], "--quiet=1")])
def test_refuses_before_the_program_starts(tmp_path, options, cause):
    result = run(FIPS, *options, "touch", tmp_path / "ran")
    assert result.returncode == 125 and cause in result.stderr
    assert not (tmp_path / "ran").exists()


def test_needs_a_program():
    result = run(FIPS)
    assert result.returncode == 125 and "Usage" in result.stderr


@pytest.mark.parametrize("command", [[], ["report"], ["doctor"]])
def test_help_fits_a_terminal(command):
    result = run(FIPS, *command, "--help")
    assert result.returncode == 0 and max(map(len, result.stdout.splitlines())) <= 80


def test_version():
    assert re.fullmatch(r"fips \d+\.\d+\.\d+\n", run(FIPS, "--version").stdout)


def test_options_stop_at_the_program():
    assert run(FIPS, "printf", "%s ", "--help", "-o").stdout == "--help -o "
    assert run(FIPS, "--", "sh", "-c", "exit 7").returncode == 7


def test_missing_program_leaves_the_old_capture(tmp_path):
    (tmp_path / "capture").write_text("precious")
    result = run(FIPS, "-o", tmp_path / "capture", "no-such-program")
    assert result.returncode == 127 and "no-such-program" in result.stderr
    assert (tmp_path / "capture").read_text() == "precious"


@pytest.mark.parametrize("text, mode, status, cause", [
    ("#!/bin/sh\n", 0o644, 126, "Permission denied"), ("#!/bin/sh\r\n", 0o755, 127, "CRLF")])
def test_program_that_cannot_run(tmp_path, text, mode, status, cause):
    (tmp_path / "game").write_bytes(text.encode())
    (tmp_path / "game").chmod(mode)
    result = run(FIPS, tmp_path / "game")
    assert result.returncode == status and cause in result.stderr


@pytest.mark.parametrize("interpreter", [[], ["sh"]])
def test_output_never_replaces_the_program(tmp_path, interpreter):
    game = tmp_path / "game"
    game.write_text("exit 0\n")
    game.chmod(0o755)
    assert run(FIPS, "-o", game, *interpreter, game).returncode == 125
    assert game.read_text() == "exit 0\n"


@pytest.mark.parametrize("launcher, variables",
                         [([FIPS], {}), ([], {"LD_PRELOAD": harness.LIBFIPS})])
def test_bad_variable_warns_once(launcher, variables):
    result = run(*launcher, *GAME, env={"FIPS_SAMPLE": "often", **variables})
    assert result.returncode == 0 and harness.final_reports(result.stderr)
    assert result.stderr.count("FIPS_SAMPLE") == 1


def test_unwritable_output_only_warns_without_the_launcher():
    result = run(*GAME, env={"LD_PRELOAD": harness.LIBFIPS, "FIPS_OUTPUT": "/nonexistent/capture"})
    assert result.returncode == 0 and harness.final_reports(result.stderr)
    assert result.stderr.count("cannot write") == 1


@pytest.mark.parametrize("how", ["profile", "preload"])
def test_a_new_run_replaces_the_capture(request, how):
    first, second = (request.getfixturevalue(how)(*GAME).report["frames"] for _ in range(2))
    assert first == second > 0


def test_capture_in_use_is_refused(tmp_path):
    capture = tmp_path / "capture"
    result = run(FIPS, "-o", capture, FIPS, f"--output={capture}", "true")
    assert result.returncode == 125 and "another run" in result.stderr


def test_final_report_is_the_one_in_the_capture(profile):
    profiled = profile(*GAME, options=("-v", "--interval", "0"))
    assert profiled.stderr == run(FIPS, "report", profiled.capture).stdout
    assert_fits(profiled.stderr)


def test_quiet(profile):
    profiled = profile(*GAME, options=("-q",))
    assert profiled.stderr == "" and profiled.report["frames"] > 0


def test_run_leaves_no_file(tmp_path):
    result = run(FIPS, *GAME, cwd=tmp_path, env={"TMPDIR": tmp_path, "XDG_RUNTIME_DIR": tmp_path})
    assert harness.final_reports(result.stderr) and not list(tmp_path.iterdir())


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_program_is_killed(number):
    process = start_demo()
    os.kill(child_of(process), number)
    assert_reported_and_died(process, number)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_signal_to_the_launcher_reaches_the_program(number):
    process = start_demo("env", "--default-signal")
    process.send_signal(number)
    assert_reported_and_died(process, number)


def test_ctrl_c():
    keyboard, terminal = pty.openpty()
    process = start_demo("env", "--default-signal", "setsid", "--ctty", stdin=terminal)
    os.write(keyboard, b"\x03")
    assert_reported_and_died(process, signal.SIGINT)
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("variables, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(variables, coloured):
    shown = harness.run_on_terminal(FIPS, "--interval", "0", *GAME, env=variables)
    assert "Shader program" in shown and ("\033[" in shown) == coloured


def test_unread_stderr_does_not_stop_the_program():
    reader, writer = os.pipe()
    result = run(*scripted.command("plain", frames=2000), stderr=writer,
                 env={"LD_PRELOAD": harness.LIBFIPS, "FIPS_PERIOD": 1})
    assert result.returncode == 0 and len(os.read(reader, 1 << 20)) > 30_000
    os.close(reader)
    os.close(writer)
