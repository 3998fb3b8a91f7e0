"""The launcher analyses what a process records, and the process never waits for it."""

import json
import os
import re
import signal
import subprocess
import time

import pytest

import harness
from fake.scripted import command

WAIT_FOR_INPUT = ("sh", "-c", 'echo $$; read go; "$@" >/dev/null; echo done', "sh")


@pytest.fixture
def held(tmp_path):
    """Starts a launcher, whose program begins when it gets a line, and says when it is done."""
    runs = []

    def start(*program, options=()):
        words = [harness.FIPS, "-o", tmp_path / "capture.jsonl", *options, *WAIT_FOR_INPUT,
                 *program]
        with (tmp_path / "stderr").open("w") as stderr:
            runs.append(subprocess.Popen(list(map(str, words)), env=harness.environment(),
                                         text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                         stderr=stderr))
        runs[-1].stdout.readline()
        return runs[-1]
    yield start
    for run in runs:
        run.kill()
        run.communicate()


def play_while_stopped(launcher):
    os.kill(launcher.pid, signal.SIGSTOP)
    print(file=launcher.stdin, flush=True)
    assert launcher.stdout.readline() == "done\n"


def resume(launcher):
    os.kill(launcher.pid, signal.SIGCONT)
    assert launcher.wait() == 0


def test_a_stopped_launcher_holds_up_no_frame_and_counts_what_it_lost(held, tmp_path):
    frames = 80_000
    launcher = held(*command("gpu_bound", frames=frames))
    play_while_stopped(launcher)
    resume(launcher)
    stderr = (tmp_path / "stderr").read_text()
    lost = int(re.search(r"this report lacks (\d+) frames", stderr)[1])
    reported = int(re.search(r"^  (\d+) frames", stderr, re.M)[1])
    assert lost > 0 and lost + reported in (frames, frames + 1), "the exit record may be lost"
    assert harness.read_report(tmp_path / "capture.jsonl")["frames"] == frames


def test_tables_and_descriptions_are_the_launchers_work(held, tmp_path):
    def described():
        records = map(json.loads, (tmp_path / "capture.jsonl").read_text().splitlines())
        return {record["description"] for record in records if "description" in record}

    variables = (f"{name}={value}" for name, value in harness.DRIVERS["llvmpipe"].items())
    launcher = held("env", *variables, harness.need_built("where/descriptions"), "roles",
                    options=("--period", 1))
    play_while_stopped(launcher)
    assert not described() and not (tmp_path / "stderr").read_text()
    resume(launcher)
    assert described() and "fips: frame 0 " in (tmp_path / "stderr").read_text()


def test_a_process_takes_over_from_a_launcher_that_was_killed(held, tmp_path):
    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    # A gate holds the workload in mid-run: its frame log goes to a pipe that is not read yet.
    launcher = held("sh", "-c", '"$@" | (while [ ! -e "$0" ]; do sleep 0.01; done; cat)',
                    tmp_path / "gate", *command("gpu_bound", frames=10_000, log_frames=1))
    print(file=launcher.stdin, flush=True)
    wait_for(lambda: '"type":"frame"' in (tmp_path / "capture.jsonl").read_text())
    launcher.kill()
    launcher.wait()
    (tmp_path / "gate").touch()
    wait_for(lambda: re.search(r"part \(frames \d+-9999\)", (tmp_path / "stderr").read_text()))
    assert harness.read_report(tmp_path / "capture.jsonl")["frames"] == 10_000
