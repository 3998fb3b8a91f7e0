"""Captures that the tests of several formats share."""

import harness
from capture.synthetic import cell, frame, name, process, row


def report(capture, *options):
    result = harness.run(harness.FIPS, "report", capture, *options)
    assert result.returncode == 0, result.stderr
    return result


def two_scenes(frames=40, label="water"):
    """Water takes 2 ms, and 6 ms in the second half; sky takes 3 ms. Odd frames are not timed."""
    yield from [process(), name(1, number=7, hash=1, label=label, sources="vertex:a"),
                name(2, number=8, hash=2), name(3, "group", label="scene"),
                name(4, "group", label=label, parent=3),
                {"type": "source", "stream": 1, "hash": "a", "text": f"// {label}"},
                row(1, shader=1, group=4), row(2, shader=2, group=3)]
    for number in range(frames):
        times = (None, None) if number % 2 else (2 if number < frames / 2 else 6, 3)
        yield frame(number, [cell(1, times[0]), cell(2, times[1], calls=5)], one_in=2,
                    ms=50 if number == 9 else 10, counters={"draw_calls": 6})


def profile_demo(capture, *options, driver="llvmpipe"):
    demo = harness.BUILD / "demo/fips-demo"
    harness.need(demo.exists(), demo)
    return harness.profile(capture, demo, 0.5, options=("--sample", 1, *options),
                           env=harness.DRIVERS[driver])
