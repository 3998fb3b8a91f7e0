"""Tests of live runs, whose truth depends on having the machine to themselves."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

TICK_S = 1 / os.sysconf("SC_CLK_TCK")
ATTEMPTS = 3
# An idle machine's daemons and the kernel's rounding to ticks stay under this share of one core.
BUSY_SHARE = 0.1


def _busy_seconds():
    """The time in which our cores ran anything, or were taken away by a hypervisor."""
    cores = {f"cpu{number}" for number in os.sched_getaffinity(0)}
    lines = (line.split() for line in Path("/proc/stat").read_text().splitlines())
    return TICK_S * sum(int(fields[at]) for fields in lines if fields[0] in cores
                        for at in (1, 2, 3, 6, 7, 8))


def _own_seconds():
    """Of this process and its children, such as a display server."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if os.getpid() in (int(path.parent.name), int(fields[1])):
            ticks += sum(map(int, fields[11:15]))
    return TICK_S * ticks


@contextlib.contextmanager
def half_a_core():
    """Programs that start meanwhile share one core with a process that never sleeps."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as rival:
        try:
            yield
        finally:
            rival.kill()
            os.sched_setaffinity(0, cores)


def judge(check):
    """Calls `check`, which runs a program and asserts things of the run. A failure is final, unless
    something else had the machine's cores meanwhile."""
    for attempts_left in reversed(range(ATTEMPTS)):
        started, others = time.monotonic(), _busy_seconds() - _own_seconds()
        try:
            return check()
        except AssertionError:
            others = _busy_seconds() - _own_seconds() - others
            if not attempts_left or others < BUSY_SHARE * (time.monotonic() - started):
                raise
