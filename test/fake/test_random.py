"""Whatever the program does, fips makes no invalid call and reports the time scripted."""

import pytest

from fake.scripted import each_method, each_query_method

each_seed = pytest.mark.parametrize("seed", range(12))


def settings(seed):
    """A program's own queries change the method for good, so only some seeds have them."""
    return {"seed": seed, "own_timers": int(seed % 2 == 1), "latency_frames": seed % 3,
            "swap_ahead": int(seed % 4 >= 2), "finish_ns": 20_000}


@each_method
@each_seed
@pytest.mark.parametrize("threads", [1, 3], ids=["alone", "threads"])
def test_random_calls(play, method, seed, threads):
    run = play("random_in_turns", method, threads=threads, listed_queries=int(seed % 5 == 4),
               **settings(seed))
    run.assert_all_measured()


@each_query_method
@pytest.mark.parametrize("seed", range(20))
def test_racing_threads(play, method, seed):
    """Few steps, or the flushes after a thread's last swap would end frames by the hundred, and a
    context that rests meanwhile would rightly lose its results."""
    play("random_at_once", method, threads=4, steps=200, **settings(seed)).assert_all_measured()


@pytest.mark.parametrize("seed", range(3))
def test_racing_threads_under_serial(play, seed):
    """Each thread's work moves the one CPU clock for all, so only the calls can be exact."""
    run = play("random_at_once", "serial", threads=4, listed_queries=1, **settings(seed))
    run.assert_rows(lambda row: row["gpu_ms"] is not None, lambda account: True)
