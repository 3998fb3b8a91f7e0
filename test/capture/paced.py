"""Writes captures of programs that wait, frame by frame, so that a verdict has one answer."""

import random

from capture.synthetic import MS, name, process, row, write

THREADS = [{"type": "thread", "stream": 1, "id": 1, "tid": 100, "name": "game"},
           {"type": "thread", "stream": 1, "id": 2, "tid": 101, "name": "worker"},
           {"type": "thread", "stream": 1, "id": 3, "tid": 102, "name": "game:gdrv0"}]


def beat(program=2, sleep=0, gpu_wait=0, display=0, gpu=1, worker=0, driver=0, fips=0, **keys):
    """One frame's milliseconds, and any other keys of its record."""
    account = [round(ms * MS) for ms in (program, sleep, driver, gpu_wait, display, fips)]
    return {"duration_ns": sum(account), "account": account, "gpu_ns": round(gpu * MS),
            "cells": [[1, 1, 0, 0, 1, round(gpu * MS)]], "thread": 1,
            "threads": [[1, account[0]], [2, round(worker * MS)]], **keys}


def capped(frames, fps=60, program=2, seed=1, **keys):
    rng = random.Random(seed)
    work = [program * rng.uniform(0.9, 1.1) for _ in range(frames)]
    return [beat(ms, max(1000 / fps - ms, 0), **keys) for ms in work]


def record(path, beats):
    frames, start_ns = [], 1000 * MS
    for number, keys in enumerate([beat(), *beats]):
        frames.append({"type": "frame", "stream": 1, "number": number, "start_ns": start_ns,
                       "end": "swap", "method": "timestamp", "timed": True, "one_in": 1,
                       "has_gpu_time": True, **keys})
        start_ns += keys["duration_ns"]
    return write(path, [process(), *THREADS, name(1, number=7, label="water"), row(1, shader=1),
                        *frames])
