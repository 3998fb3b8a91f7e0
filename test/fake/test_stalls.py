"""On a threaded driver every getter stalls, so fips must make few, and make them together."""

import pytest

from fake.scripted import each_method, each_query_method

each_api = pytest.mark.parametrize("api", ["compat", "core", "gles"])
START_UP_FRAMES = 2


def is_timed(frame):
    return frame["query_calls"] > 0 or frame["finishes"] > 0


@each_method
@each_api
def test_untimed_frames_ask_nothing(play, method, api):
    latency = 2
    frames = play("plain", method, ("--sample", "20"), api=api, frames=400, log_frames=1,
                  latency_frames=latency).truth.frames[START_UP_FRAMES:]
    # The results of a timed frame are collected in the frames just after it.
    quiet = [frames[index] for index in range(latency + 1, len(frames))
             if not any(map(is_timed, frames[index - latency - 1:index + 1]))]
    assert len(quiet) > 200
    assert sum(frame["getters"] for frame in quiet) == 0


@each_query_method
@each_api
@pytest.mark.parametrize("latency_frames", [0, 3])
def test_results_are_collected_in_one_batch_a_frame(play, method, api, latency_frames):
    frames = play("plain", method, api=api, frames=50, log_frames=1,
                  latency_frames=latency_frames).truth.frames[START_UP_FRAMES:]
    assert max(frame["poll_batches"] for frame in frames) == 1
    assert sum(frame["finishes"] + frame["unflushed_polls"] for frame in frames) == 0


@each_query_method
def test_queries_are_pooled(play, method):
    frames = play("plain", method, frames=300, log_frames=1, latency_frames=3).truth.frames
    assert not any(frame["live_queries"] for frame in frames[20:])
