"""The rig itself, without fips: what it reports is what was planted.

A busy machine can only make frames longer and waits shorter. So these tests hold counts and the
ledger exactly, and wall time only to its lower bound.
"""

import pytest

import gpu_rig
import harness
from gpu_rig import Rig

RENDERERS = {"iris": "Intel", "radeonsi": "AMD"}
WAITS = ["first_use_wait_ms", "swap_wait_ms"]


@pytest.fixture(params=gpu_rig.DRIVERS)
def driver(request):
    harness.need_rig()
    return request.param


def play(rig, env=None, **options):
    result = harness.run(*gpu_rig.game(**{"frames": 30, **options}),
                         env={**rig.environment(), **(env or {})})
    assert (result.returncode, result.stderr) == (0, "")
    return gpu_rig.truth(result.stdout)


def shader_ms(truth):
    return {label: shader["gpu_ms"] for label, shader in truth["shaders"].items()}


def assert_not_faster(truth, frame_ms, frames_ahead):
    """The program may be so many frames further ahead at the end than it was at the start."""
    assert truth["frame_ms"] * truth["frames"] >= frame_ms * (truth["frames"] - frames_ahead)


@pytest.mark.parametrize("glthread", [False, True])
def test_costs_are_those_planted(driver, glthread):
    truth = play(Rig(driver, glthread), draws=60, draw_us=50, offscreen_draws=10, dispatches=4,
                 dispatch_us=250)
    assert RENDERERS[driver] in truth["renderer"]
    assert shader_ms(truth) == {"terrain": 1.5, "water": 1, "sky": 0.5, "shadow": 0.5,
                                "particles": 1}
    # The rest is the clears and the submissions.
    assert 4.5 < truth["gpu_ms"] < 4.6
    assert truth["timestamps"] == 0
    assert_not_faster(truth, truth["gpu_ms"], frames_ahead=1)


@pytest.mark.parametrize("option", ["switch_shaders", "get_error", "no_clear", "cpu_first"])
def test_the_games_options_keep_its_shares(driver, option):
    truth = play(Rig(driver), draws=12, draw_us=100, state_calls=4, cpu_us=500, **{option: True})
    assert shader_ms(truth) == {"terrain": 0.6, "water": 0.4, "sky": 0.2}
    assert truth["submissions"] == 1
    assert truth["cpu_ms"] > 0.45


def test_a_batch_too_long_for_one_buffer_is_followed_to_its_end(driver):
    truth = play(Rig(driver), frames=13, draws=6000, draw_us=1, switch_shaders=True)
    assert shader_ms(truth) == {"terrain": 3, "water": 2, "sky": 1}


def test_draws_and_submissions_have_their_own_costs(driver):
    rig = Rig(driver, draw_us=100, instance_us=0, submit_gpu_us=400, submit_cpu_us=2000)
    truth = play(rig, draws=6, no_clear=True)
    assert shader_ms(truth) == {"terrain": 0.3, "water": 0.2, "sky": 0.1}
    assert truth["gpu_ms"] == 1
    assert truth["cpu_ms"] > 1.8


@pytest.mark.parametrize("glthread", [False, True])
@pytest.mark.parametrize("wait", gpu_rig.WAITS)
def test_vsync_holds_the_rate_and_waits_where_asked(driver, wait, glthread):
    # With too few calls to fill a batch, glthread would leave them to the thread that swaps.
    truth = play(Rig(driver, glthread, hz=50, wait=wait), frames=20, draws=600, draw_us=1)
    assert_not_faster(truth, 20, frames_ahead=2)
    place = "first_use_wait_ms" if wait == "first-use" else "swap_wait_ms"
    assert truth[place] > 0
    assert truth[place] >= 0.9 * sum(truth[name] for name in WAITS)
    if wait == "first-use":
        assert truth["glthread_wait_ms"] == (truth[place] if glthread else 0)


@pytest.mark.parametrize("wait", gpu_rig.WAITS)
def test_nothing_waits_for_the_display_with_vsync_off(driver, wait):
    truth = play(Rig(driver, wait=wait), draws=6)
    assert [truth[name] for name in WAITS] == [0, 0]


def test_a_gpu_bound_game_misses_vblanks(driver):
    truth = play(Rig(driver, hz=360), draws=6, draw_us=1000)
    assert truth["missed_vblanks"] >= truth["frames"]
    assert truth["gpu_waits"] > 0


@pytest.mark.parametrize("glthread", [False, True])
@pytest.mark.parametrize("habit, option, count", [("poll_blocks", "poll_query", "blocked_polls"),
                                                  ("clock_drains", "read_clock", "drained_clocks")])
def test_an_imitation_stops_the_cpu_running_ahead(driver, glthread, habit, option, count):
    options = {"frames": 16, "draws": 6, "draw_us": 1000, "sleep_us": 4000, option: True}
    assert play(Rig(driver, glthread), **options)[count] == 0
    truth = play(Rig(driver, glthread, **{habit: True}), **options)
    assert truth[count] == 1
    assert_not_faster(truth, 6 + 4, frames_ahead=0)


def test_the_game_runs_on_x11(driver, x11):
    truth = play(Rig(driver, hz=100), x11, draws=6, draw_us=100, x11=True)
    assert shader_ms(truth) == {"terrain": 0.3, "water": 0.2, "sky": 0.1}
    assert_not_faster(truth, 10, frames_ahead=2)


def test_each_process_that_draws_writes_its_ledger(driver, tmp_path):
    game = " ".join(gpu_rig.game(frames=12, draws=6, draw_us=10, no_clear=True))
    result = harness.run("sh", "-c", f"{game} && {game}",
                         env=Rig(driver).environment(tmp_path / "ledger"))
    assert result.returncode == 0, result.stderr
    ledgers = gpu_rig.read_ledgers(tmp_path / "ledger")
    terrain_vertices = 6
    assert [(ledger["frames"], ledger["draw_ns"][terrain_vertices])
            for ledger in ledgers] == [(12, 12 * 3 * 10_000)] * 2


@pytest.mark.parametrize("variable, value, message", [
    ("LD_PRELOAD", "", "must be in LD_PRELOAD"),
    ("RIG_DRIVER", "nouveau", "expected iris or radeonsi"),
    ("RIG_HZ", "fast", "expected a number"),
    ("RIG_WAIT", "never", "expected first-use, swap or after-flush"),
])
def test_a_mistake_is_explained(variable, value, message):
    harness.need_rig()
    result = harness.run(*gpu_rig.game(), env={**Rig().environment(), variable: value})
    assert result.returncode == 1
    assert message in result.stderr
