"""Captures that the tests of several formats share."""

import base64

import harness
from capture.synthetic import MS, cell, frame, name, process, row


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


def thumbnail(frame, width=4, height=2, rgb=None, **keys):
    rgb = rgb or bytes((frame + at) % 256 for at in range(width * height * 3))
    return {"type": "thumbnail", "stream": 1, "frame": frame, "width": width, "height": height,
            "rgb": base64.b64encode(rgb).decode(), **keys}


def usage(first, last, **keys):
    """Of the frames from `first` to `last`."""
    return {"type": "usage", "stream": 1, "frame": last, "start_ns": (1000 + 10 * first) * MS,
            "end_ns": (1010 + 10 * last) * MS, **keys}


def mark(frame, text, **keys):
    return {"type": "mark", "stream": 1, "frame": frame, "at_ns": (1000 + 10 * frame) * MS,
            "text": text, **keys}


DAMAGED_MOMENTS = [usage(0, 9, fps=1, end_ns=5), usage(0, 9, fps=1, frame=-1),
                   usage(0, 9, fps=1, start_ns="0"), mark(1, 7), mark(1, "x", at_ns=1.5)]
ODD_FIGURES = usage(0, 9, power_w=-1, voltage_v="1", fps=1e308, gpu_percent=None, source=3,
                    engines={"n" * 999: 1, "list": []})
