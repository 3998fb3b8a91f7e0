"""What the tests of real programs expect of a report, and of the machine."""

from pathlib import Path

import harness
from support import scene

FRAMES = 20
CLIENTS = Path(__file__).parent / "clients"


def python_client(name, module):
    """Debian's modules are installed for Debian's interpreter, which may not be first in PATH."""
    python = "/usr/bin/python3"
    harness.need(harness.run(python, "-c", f"import {module}").returncode == 0, module)
    return python, CLIENTS / name


def assert_measured(run, *ops, frames=FRAMES):
    """The frames were counted, shaders and the given ops took GPU time, and nothing went amiss."""
    assert run.report["frames"] == frames
    for op in "shader", *ops:
        times = [row["gpu_ms"] for row in run.rows(op=op)]
        assert times and None not in times and sum(times) > 0, (op, run.report["rows"])
    assert run.report["dropped_spans"] == 0
    assert "fips: warning" not in run.stderr


def assert_simple_frames(run, frames=FRAMES):
    """Our own clients clear once and draw once, FRAMES times."""
    assert_measured(run, "clear", frames=frames)
    assert scene.calls(run, "shader") == [FRAMES]
    assert scene.calls(run, "clear") == [frames]
