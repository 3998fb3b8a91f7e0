"""Writes captures record by record, as docs/reference/capture-format.md describes them."""

import json

HEADER = {"type": "capture", "version": 1}
MS = 1_000_000


def process(stream=1, pid=100, renderer="Test GPU"):
    return {"type": "process", "stream": stream, "pid": pid, "command": "game",
            "renderer": renderer}


def name(id, kind="program", stream=1, **keys):
    return {"type": "name", "stream": stream, "id": id, "kind": kind, **keys}


def row(id, op="shader", stream=1, **keys):
    return {"type": "row", "stream": stream, "id": id, "op": op, **keys}


def cell(row, gpu_ms=None, calls=1):
    return [row, calls] if gpu_ms is None else [row, calls, 0, 0, calls, round(gpu_ms * MS)]


def frame(number, cells, stream=1, ms=10, **keys):
    return {"type": "frame", "stream": stream, "number": number,
            "start_ns": (1000 + 10 * number) * MS, "duration_ns": round(ms * MS), "end": "swap",
            "method": "elapsed", "timed": any(len(entry) > 4 for entry in cells), "one_in": 1,
            "cells": cells, **keys}


def small_run(frames=5, stream=1, pid=100, label="water"):
    """One shader that takes 2 ms, in frames of three draw calls."""
    return [process(stream, pid), name(1, stream=stream, number=7, hash=0xabc, label=label),
            row(1, stream=stream, shader=1),
            *(frame(number, [cell(1, 2, calls=3)], stream, counters={"draw_calls": 3})
              for number in range(frames))]


def text(records):
    """A record given as a string is written as it is."""
    return "".join((record if isinstance(record, str) else json.dumps(record, separators=",:"))
                   + "\n" for record in records)


def write(path, records):
    path.write_text(text([HEADER, *records]))
    return path
