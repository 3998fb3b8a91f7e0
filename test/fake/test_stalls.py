"""On a threaded driver every getter stalls, so fips must make few, and make them together."""

import pytest

from fake.scripted import each_query_method

each_api = pytest.mark.parametrize("api", ["compat", "core", "gles"])
START_UP_FRAMES = 2


@each_api
def test_undrained_frames_ask_nothing(play, api):
    frames = play("plain", "serial", ("--sample", "20"), api=api, frames=400,
                  log_frames=1).truth.frames[START_UP_FRAMES:]
    quiet = [frame for frame in frames if not frame["finishes"]]
    assert len(quiet) > 300
    assert sum(frame["getters"] for frame in quiet) == 0


@each_query_method
@each_api
def test_untimed_frames_take_two_timestamps(play, method, api):
    frames = play("plain", method, ("--sample", "1000000"), api=api, frames=60, log_frames=1,
                  latency_frames=2).truth.frames[START_UP_FRAMES:]
    assert {frame["query_calls"] for frame in frames} == {2}
    assert max(frame["poll_batches"] for frame in frames) == 1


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
