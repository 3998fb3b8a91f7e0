"""A capture with samples, whose every figure is known."""

from capture.synthetic import MS, cell, frame, name, process, row

UPDATE, MEMCPY, DRAW = 2, 4, 5  # stacks
HITCH = 50


def function(id, name, owner="program", **keys):
    return {"type": "function", "stream": 1, "id": id, "name": name, "module": "game",
            "owner": owner, **keys}


def samples(until_ms, running=(), **keys):
    """`running` is (ms, stack) in order of time."""
    numbers, at_ms = [100], until_ms
    for ms, stack in reversed(running):
        numbers += [round(1000 * (at_ms - ms)), stack]
        at_ms = ms
    return {"type": "samples", "stream": 1, "until_ns": round(until_ms * MS), "period_ns": MS,
            "running": [numbers], **keys}


def opening(update="update"):
    return [{**process(), "sampling": "on"}, name(1, number=7, hash=0xabc, label="water"),
            row(1, shader=1), {"type": "thread", "stream": 1, "id": 1, "tid": 100, "name": "game"},
            function(1, "main"), function(2, update, place="world.c:21"),
            function(3, "collect", place="gc.c:8"), function(4, "memcpy", "runtime"),
            function(5, "draw", "driver"),
            samples(0, first_stack=1, stacks=[0, 1, 1, 2, 1, 3, 3, 4, 1, 5])]


def sampled_run(frames=100, late_by=0, account=(8, 0, 2), update="update", hitch=(MEMCPY,) * 30):
    """Each frame has 8 ms of `update` and 2 of `draw`, and one has 30 more in `collect`'s memcpy.
    A frame's samples are written `late_by` frames after it."""
    records, waiting, start_ms = opening(update), [], 1000
    for number in range(frames):
        stacks = [UPDATE] * 8 + [*hitch] * (number == HITCH) + [DRAW] * 2
        parts = [(account[0] + len(stacks) - 10) * MS, account[1] * MS, account[2] * MS]
        records.append(frame(number, [cell(1, 1)], ms=len(stacks), start_ns=start_ms * MS, thread=1,
                             account=parts, threads=[[1, len(stacks) * MS]]))
        waiting.append(samples(start_ms + len(stacks),
                               [(start_ms + 0.5 + at, stack) for at, stack in enumerate(stacks)]))
        start_ms += len(stacks)
        if late_by < 0:
            records.insert(-1, waiting.pop())
        elif len(waiting) > late_by:
            records.append(waiting.pop(0))
    return records + waiting
