"""For programs that take one step a frame, and announce each with stage_expect."""

import json

import harness


def expectations(run):
    """From lines such as "strip: draw_calls=1 triangles=10-2". Sums are in Python's syntax."""
    steps = {}
    for line in run.stdout.splitlines():
        name, figures = line.split(": ")
        assert name not in steps
        pairs = (figure.split("=") for figure in figures.split())
        steps[name] = {key: eval(formula) for key, formula in pairs}
    assert len(steps) == run.report["frames"]
    return steps


def reports_so_far(run):
    """The report as it stood after each frame. A capture may be cut anywhere."""
    part = run.capture.with_suffix(".part")
    part.write_text("")
    for line in run.capture.read_text().splitlines(keepends=True):
        with part.open("a") as file:
            file.write(line)
        # A slow start leaves frames that only the clock ended. They are part of frame 0.
        if json.loads(line).get("end") == "swap":
            yield harness.read_report(part)


def nonzero(figures):
    return {name: value for name, value in figures.items() if value}
