"""What fips says of a game on real hardware drivers is what the simulated GPU did.

Every pair of settings meets in some case. With TEST_RUNS set, every combination runs.
"""

import functools
import itertools
import os

import pytest

import gpu_rig
import harness
import live
from conclusions.verdicts import main_scene
from gpu_rig import Rig

pytestmark = pytest.mark.alone
each_driver = pytest.mark.parametrize("driver", gpu_rig.DRIVERS)
RATES = [60, 144, 175, 360]
TILER = {"force_gl_renderer": "Mali-G610"}
SETTINGS = list(itertools.product(gpu_rig.DRIVERS, [False, True]))
DISPLAYS = [Rig(*setting, hz=hz, wait=wait)
            for index, (hz, wait) in enumerate(itertools.product(RATES, gpu_rig.WAITS))
            for setting in (SETTINGS if os.environ.get("TEST_RUNS") else [SETTINGS[index % 4]])]


def live_test(test):
    @functools.wraps(test)
    def judged(**arguments):
        harness.need_rig()
        live.judge(lambda: test(**arguments))
    return judged


def play(profile, rig, options=(), env=None, **game):
    """The profiled run, its own truth, and that of a bare run."""
    env = {**rig.environment(), **(env or {})}
    bare = harness.run(*gpu_rig.game(**{**game, "seconds": 0, "frames": 20}), env=env)
    run = profile(*gpu_rig.game(**{"seconds": 1, **game}), options=options, env=env)
    return run, gpu_rig.truth(run.stdout), gpu_rig.truth(bare.stdout)


def assert_true(run, bare, limit, error=0.03, points=1):
    scene = main_scene(run.report)
    assert scene["limit"] == limit
    assert scene["gpu_ms"] == pytest.approx(bare["gpu_ms"], rel=error)
    assert {row["label"]: row["percent"] for row in scene["rows"] if row.get("label")} == (
        pytest.approx({label: it["share"] for label, it in bare["shaders"].items()}, abs=points))


@pytest.mark.parametrize("load, limit", [(0.3, "display"), (1.4, "gpu")])
@pytest.mark.parametrize("rig", DISPLAYS,
                         ids=lambda rig: f"{rig.driver}-{rig.glthread}-{rig.hz}-{rig.wait}")
@live_test
def test_a_game_with_vsync(profile, rig, load, limit):
    run, _, bare = play(profile, rig, draws=60, draw_us=round(load * 1e6 / rig.hz / 60),
                        cpu_us=300, get_error=rig.glthread)
    assert_true(run, bare, limit)


@each_driver
@live_test
def test_any_call_may_wait_for_the_display_under_glthread(profile, driver):
    run, _, bare = play(profile, Rig(driver, glthread=True, hz=60), draws=1500, draw_us=4,
                        switch_shaders=True)
    assert_true(run, bare, "display")


@pytest.mark.parametrize("glthread", [False, True])
@each_driver
@live_test
def test_a_starved_gpu_gets_no_idle_time_and_few_more_batches(profile, driver, glthread):
    run, truth, bare = play(profile, Rig(driver, glthread), draws=3000, draw_us=1, cpu_us=6000)
    assert_true(run, bare, "program")
    assert truth["submissions"] < bare["submissions"] + 5


@live_test
def test_dispatches_in_a_batch_of_their_own(profile):
    run, _, bare = play(profile, Rig("iris"), draws=60, draw_us=100, dispatches=6)
    assert_true(run, bare, "gpu")


@each_driver
@live_test
def test_serial_does_not_time_the_wait_for_the_window(profile, driver):
    run, _, bare = play(profile, gpu_rig.usual(driver, hz=60), ("--method", "serial"), draw_us=160)
    scene = main_scene(run.report)
    assert scene["limit"] == "display"
    # Each span also holds a submission, and the time in which the thread wakes, which depends on
    # the machine. So the bound is midway between the right answer and the one with the wait in it.
    assert 0.97 * bare["gpu_ms"] < scene["gpu_ms"] < (bare["gpu_ms"] + 1000 / 60) / 2
    shaders = {row["label"]: row["gpu_ms"] for row in scene["rows"] if row.get("label")}
    assert {label: 100 * ms / sum(shaders.values()) for label, ms in shaders.items()} == (
        pytest.approx({label: it["share"] for label, it in bare["shaders"].items()}, abs=3))


@pytest.mark.parametrize("imitation, count", [("poll_blocks", "blocked_polls"),
                                              ("clock_drains", "drained_clocks")])
@live_test
def test_a_driver_that_blocks_is_not_asked_again(profile, imitation, count):
    run, truth, bare = play(profile, Rig(**{imitation: True}), draw_us=166, cpu_us=4000,
                            cpu_first=True, seconds=2)
    assert_true(run, bare, "gpu")
    assert truth[count] * truth["frames"] <= 8


@pytest.mark.parametrize("draw_us, limit", [(80, "display"), (400, "gpu")])
@live_test
def test_a_tiler_gets_only_whole_passes(profile, draw_us, limit):
    run, truth, bare = play(profile, Rig(hz=60, poll_blocks=True), env=TILER, draw_us=draw_us,
                            offscreen_draws=10)
    assert (run.report["by"], run.report["limit"]) == ("pass", limit)
    assert run.report["gpu_ms"] == pytest.approx(bare["gpu_ms"], rel=0.03)
    assert truth["submissions"] == pytest.approx(bare["submissions"], abs=0.05)
    assert truth["timestamps"] <= 4.1, "the two ends of two passes"


@pytest.mark.parametrize("option", ["--why", "--filmstrip=10"])
@pytest.mark.parametrize("hz", [0, 60])
@each_driver
@live_test
def test_stalls_of_our_own_are_no_hitches(profile, driver, hz, option):
    run, _, _ = play(profile, gpu_rig.usual(driver, hz=hz), (option,), draw_us=166, seconds=2)
    assert ('"type":"why"' if option == "--why" else '"type":"thumbnail"') in (
        run.capture.read_text())
    assert run.report["hitches"] == []
    assert run.report["fps"]["low_1_percent"] > 0.7 * run.report["fps"]["mean"]


def play_many_draws(profile, driver):
    run, _, _ = play(profile, Rig(driver, glthread=True), draws=6000, draw_us=1,
                     switch_shaders=True, env={"RIG_INSTANCE_US": 0.01})
    assert run.report["limit"] == "driver" and run.report["limit_thread"].startswith("rig-game:g")
    return run.report


@each_driver
@live_test
def test_the_drivers_thread_can_be_the_limit(profile, driver):
    play_many_draws(profile, driver)


@each_driver
@live_test
def test_the_drivers_wait_for_a_core_is_no_vsync(profile, driver):
    with live.half_a_core():
        report = play_many_draws(profile, driver)
    frame_ms, busiest = report["frame_ms"]["mean"], report["threads"][0]
    assert busiest["queued_ms"] > 0.3 * frame_ms
    assert busiest["cpu_ms"] + busiest["queued_ms"] == pytest.approx(frame_ms, rel=0.2)
    assert report["account"]["display_wait_ms"] < 0.25 * frame_ms


@each_driver
@live_test
def test_a_swap_that_waits_for_glthread_is_no_vsync(profile, driver):
    run, _, _ = play(profile, Rig(driver, glthread=True), draws=3000, draw_us=1, cpu_us=10_000,
                     cpu_first=True, switch_shaders=True, env={"RIG_INSTANCE_US": 0.01})
    assert (run.report["bound"], run.report["pacing"]["kind"]) == ("cpu", "none")
    assert run.report["account"]["display_wait_ms"] < 0.1 * run.report["frame_ms"]["mean"]


@pytest.mark.parametrize("rig", [Rig("iris", hz=60), Rig("iris", hz=60, wait="swap"),
                                 Rig("radeonsi", True, hz=60, wait="after-flush")],
                         ids=lambda rig: rig.wait)
@live_test
def test_a_game_that_keeps_both_the_gpu_and_the_cpu_busy_is_still_paced(profile, rig):
    run, _, bare = play(profile, rig, draws=60, draw_us=192, cpu_us=10_000, seconds=2)
    assert_true(run, bare, "display")
    pacing = main_scene(run.report)["pacing"]
    assert (pacing["kind"], pacing["target_fps"]) == ("vsync", pytest.approx(60, rel=0.01))
    assert pacing["spare_ms"] == pytest.approx(1000 / 60 - bare["gpu_ms"], abs=0.5)
