"""What a run prints as it goes, and how that is fitted to a terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

import harness
from capture import synthetic
from fake import scripted, truths

HEADING = "   GPU %   GPU ms"


def live_output(scenario, *options, **settings):
    result = harness.run(harness.FIPS, *options, *scripted.command(scenario, seed=1, **settings))
    return re.split("fips: (?:whole run|main scene) of", result.stderr)


def test_a_steady_run_has_one_table_and_then_status_lines():
    live, final = live_output("gpu_bound", frames=1500, **truths.DRIVERS["blocking"])
    status = live.partition("frames timed")[2].splitlines()[1:]
    assert live.count(HEADING) == 1 and len(status) >= 10
    assert all(re.fullmatch(r"fips: frames \d+-\d+ .* fps .* GPU [\d.]+ ms", it) for it in status)
    assert len(re.findall("GPU-bound|limit: ", final)) == 1


def test_other_rows_get_another_table():
    assert live_output("pause_then_play", frames=1000)[0].count(HEADING) in (2, 3)


@pytest.mark.parametrize("option", [("--interval", 1), ("--period", 100)])
def test_an_interval_that_is_given_prints_every_table(option):
    live, _ = live_output("gpu_bound", *option, frames=600)
    assert live.count(HEADING) == live.count("fips: frames") >= 4


def on_terminal(columns, *arguments, env=None):
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    with subprocess.Popen([harness.FIPS, *arguments], stdout=terminal, stderr=terminal,
                          env=harness.environment(env)):
        os.close(terminal)
        shown = b""
        with pytest.raises(OSError), open(screen, "rb", buffering=0) as file:
            while True:
                shown += file.read(4096)
    return shown.decode().replace("\r", "")


DESCRIPTION = "weights source destination b543cfc6, compute"


@pytest.mark.parametrize("columns, name", [
    (120, f"Shader program 7  {DESCRIPTION}"),
    (85, "program 7  weights source destination, compute"),
    (70, "program 7  weights source dest...")])
def test_a_name_has_the_terminals_width_and_loses_its_hash_first(tmp_path, columns, name):
    records = synthetic.small_run(20)
    records[1] = synthetic.name(1, number=7, hash=0xb543cfc6, description=DESCRIPTION)
    capture = synthetic.write(tmp_path / "run", records)
    lines = on_terminal(columns, "report", capture, env={"NO_COLOR": 1}).splitlines()
    assert [line for line in lines if line.endswith(f"   {name}")]
    assert max(map(len, lines)) <= columns and "\x1b" not in "".join(lines)
    assert "\x1b[1m  Limit unknown" in on_terminal(columns, "report", capture)
