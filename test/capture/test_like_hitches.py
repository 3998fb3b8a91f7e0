"""Spikes of GPU time are counted and described rightly amid a real machine's unevenness."""

import pytest

import harness
from capture.synthetic import MS, cell, frame, name, process, row, write


@pytest.fixture
def hitches(tmp_path):
    def read(extra_ms):
        """Frames wait 4 ms for the GPU, and those in `extra_ms` so much more."""
        def gpu_bound(number):
            ms = 4 + extra_ms.get(number, 0)
            return frame(number, [cell(1, ms)], ms=ms, account=[0, 0, 0, ms * MS, 0, 0],
                         has_gpu_time=True, gpu_ns=ms * MS)

        capture = write(tmp_path / "capture.jsonl", [
            process(), name(1, number=7, hash=9), row(1, shader=1), *map(gpu_bound, range(1, 400))])
        return [hitch["text"] for hitch in harness.read_report(capture)["hitches"]]
    return read


def test_a_mild_hitch_does_not_hide_the_next(hitches):
    assert hitches({**dict.fromkeys(range(50, 350, 50), 70), 99: 4, 199: 4})[0].endswith(
        "; 6 times, every 50 frames")


@pytest.mark.parametrize("frames, ending", [
    ((50, 101, 150, 201, 251, 300), "; 6 times, every ~50 frames"),
    ((50, 111, 150, 217, 251, 300), "; 6 times")])
def test_a_period_survives_the_gpus_lag(hitches, frames, ending):
    assert hitches(dict.fromkeys(frames, 70))[0].endswith(ending)


def test_the_tail_of_a_hitch_has_only_its_own_growth(hitches):
    spike, tail = hitches({100: 70, 101: 9})
    assert "GPU +70.0 ms" in spike
    assert float(tail.partition("GPU +")[2].split()[0]) == pytest.approx(9, abs=0.5)


def test_a_lasting_step_is_no_hitch(hitches):
    assert hitches(dict.fromkeys(range(150, 400), 3)) == []


def test_quick_first_frames_make_no_hitch_of_the_next(hitches):
    """As while a swap chain fills."""
    assert hitches(dict.fromkeys(range(4, 400), 12)) == []


def test_a_burst_is_one_hitch(hitches):
    burst, = hitches(dict.fromkeys(range(100, 110), 6))
    assert burst.startswith("frame 100: 10.0 ms, GPU +6.00 ms") and "times" not in burst
