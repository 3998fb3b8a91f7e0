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


def game(frames=300, timed=lambda number: number % 7 == 3):
    """A menu for a third of the run, then a level with two shaders that are both program 1. Every
    frame has an account. The level has four hitches, three of them close together, and loads 1 MiB
    of textures half way."""
    yield from [process(), name(1, number=5, hash=0xa, label="menu"), name(2, number=1, hash=0xb),
                name(3, number=1, hash=0xc), name(4, number=9, hash=0xd, label="blast"),
                name(5, "group", label="world"), name(6, "group", label="sky", parent=5),
                name(7, "pass", number=1, detail="640x480"),
                name(8, "pass", number=1, detail="8x8"),
                row(1, shader=1), row(2, shader=2, group=5, **{"pass": 7}),
                row(3, shader=3, group=6, **{"pass": 8}), row(4, shader=4, group=5)]
    for number in range(frames):
        rows = {1: 1} if number < frames // 3 else {2: 4 + number % 5 / 5, 3: 2}
        rows.update({4: 900} if number in (199, 250) else {})
        gpu_ms = sum(rows.values()) * 1.1
        account = [1 + 30 * (number == 220) + 9 * (number == 224), 20 * (number == 222), 1,
                   gpu_ms, 0, 0]
        textures = 2 ** 20 * (1 + (number >= frames // 2))
        yield frame(number, [cell(id, ms if timed(number) else None) for id, ms in rows.items()],
                    ms=sum(account), one_in=7, account=[round(ms * MS) for ms in account],
                    has_gpu_time=True, gpu_ns=round(gpu_ms * MS), counters={"swap_ns": 2 * MS},
                    memory=[0, 0, 0, textures, 0, textures],
                    memory_peak=[0, 0, 0, textures, 0, textures])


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
