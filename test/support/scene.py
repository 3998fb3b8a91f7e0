"""What fips should report about the frames that scene.c draws."""

FRAMES = 6
RED_DRAWS = 2
GREEN_DRAWS = 3
DRAWS = RED_DRAWS + GREEN_DRAWS

# The draw calls of each program in one play of the scene.
RED = FRAMES * RED_DRAWS
GREEN = FRAMES * GREEN_DRAWS


def calls(run, op):
    """The number of calls in each row of an op over the whole run, fewest first."""
    return sorted(round(run.total(row, "calls")) for row in run.rows(op=op))


def assert_timed(run):
    """Every shader and clear has a GPU time. One as small as these may round to zero."""
    rows = run.rows(op="shader") + run.rows(op="clear")
    assert rows
    untimed = [row["name"] for row in rows if row["gpu_ms"] is None]
    if run.report["timed_frames"] == run.report["frames"]:
        assert untimed == []
    elif untimed:
        # Where timing is expensive or the machine busy, a short run's budget may end before it
        # has met every shader.
        assert any("never timed" in note for note in run.report["notes"]), untimed
    assert run.report["gpu_ms"] > 0


def assert_drawn(run, frames, shader_calls):
    assert run.report["frames"] == frames
    assert calls(run, "shader") == sorted(shader_calls)
    assert run.report["counters"]["draw_calls"] == sum(shader_calls)
    assert_timed(run)


def assert_played(run, plays=1, copies=1, frames=None):
    """The scene was played `plays` times with each of `copies` separate pairs of programs.

    `frames` lists the right frame counts, where not every swap ends a frame.
    """
    swaps = copies * plays * FRAMES
    assert run.report["frames"] in (frames or [swaps])
    assert_drawn(run, run.report["frames"], copies * [plays * RED, plays * GREEN])
    assert sum(calls(run, "clear")) == swaps
