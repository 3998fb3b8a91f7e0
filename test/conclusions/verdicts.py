"""What is true of each case, and how to hold a default run of fips against it.

A check takes the JSON report and what the program printed, and raises AssertionError where the
report is wrong. In a run, `env` names an X server, and the driver "present" is whatever EGL gives
with no display.
"""

import functools
import json
import re
import math

import pytest

import gpu_rig
import harness

RECORDED = harness.SOURCE / "test/conclusions/recorded"
SHARE_POINTS = 6
FPS_TOLERANCE = 0.05
# Scenes are found from the frames' contents, so an edge may be a few frames off.
EDGE_FRAMES = 10
# The program divides its sides by these, so that a run takes about as long on each renderer.
DIVISORS = {"llvmpipe": 1, "zink": 1, "zink-as-gpu": 1, "softpipe": 8}
# On any other driver the cases are scaled until a usual fill takes at least about this long.
FILL_MS = 4
ACCOUNT = ("program_ms", "sleep_ms", "driver_ms", "gpu_wait_ms", "display_wait_ms", "fips_ms")


def main_scene(report):
    scenes = [scene for scene in report["scenes"] if scene["main"]]
    assert len(scenes) == 1, report["scenes"]
    return scenes[0]


def mean(figure):
    """`fps` and `frame_ms` are tables with percentiles at the top level, and need not be below."""
    return figure["mean"] if isinstance(figure, dict) else figure


def expect_sound(report):
    """What holds of any report."""
    for stretch in (report, main_scene(report)):
        assert all(stretch["account"][part] >= 0 for part in ACCOUNT), stretch["account"]
        assert sum(stretch["account"][part] for part in ACCOUNT) == pytest.approx(
            mean(stretch["frame_ms"]), rel=0.02)
        assert stretch["unattributed_ms"] >= 0
    assert main_scene(report)["kind"] == "steady"


def expect_shares(stretch, **shares):
    for label, share in shares.items():
        rows = [row for row in stretch["rows"] if row.get("label") == label]
        assert len(rows) == 1, f"{len(rows)} rows for {label}"
        row, = rows
        assert row["percent"] == pytest.approx(share, abs=SHARE_POINTS), label
        assert row["percent_low"] <= row["percent"] <= row["percent_high"]
    assert stretch["unattributed_ms"] <= 0.15 * stretch["gpu_ms"]


def expect_rate(stretch, truth):
    assert mean(stretch["fps"]) == pytest.approx(truth["fps"], rel=FPS_TOLERANCE)


def expect_limit(stretch, limit, part):
    assert stretch["limit"] == limit
    assert max(ACCOUNT, key=stretch["account"].get) == part, stretch["account"]


def expect_hitches(report, truth, cause, part, culprit=None):
    """A busy machine adds hitches of its own, so only the planted ones are looked at."""
    planted = truth["hitches"]
    # A wait for the GPU can surface one frame late.
    listed = [hitch for hitch in report["hitches"]
              if hitch["frame"] in planted or hitch["frame"] - 1 in planted]
    assert listed, report["hitches"]
    hitch = max(listed, key=lambda hitch: hitch["repeats"])
    assert (hitch["cause"], hitch["culprit"]) == (cause, culprit)
    # Fresh memory can cost three times as much at one moment as at another, which makes two sizes.
    sizes = [it for it in listed if (it["cause"], it["culprit"]) == (cause, culprit)]
    assert len(sizes) <= 2, "like hitches are listed once"
    assert sum(it["repeats"] for it in sizes) >= len(planted) - 1, "too few hitches were found"
    assert max(ACCOUNT, key=hitch["account"].get) == part, hitch["account"]


def windows(report, truth):
    assert report["frames"] == pytest.approx(truth["frames"], abs=EDGE_FRAMES)
    expect_rate(main_scene(report), truth)
    assert report["rows"][0]["label"] == "scene"


def offscreen(report, truth):
    assert report["frames"] == pytest.approx(truth["frames"], rel=0.1)
    expect_rate(main_scene(report), truth)
    expect_limit(main_scene(report), "gpu", "gpu_wait_ms")


def limited_by(limit, part):
    def limited(report, truth):
        expect_limit(main_scene(report), limit, part)
        assert report["limit"] == limit
        expect_rate(main_scene(report), truth)
    return limited


def gpu_hitches(culprit):
    def waited(report, truth):
        expect_hitches(report, truth, "wait", "gpu_wait_ms", culprit)
        expect_limit(report, "gpu", "gpu_wait_ms")
    return waited


def cpu_hitches(cause, part):
    def held_up(report, truth):
        expect_hitches(report, truth, cause, part)
    return held_up


def play(report, truth):
    scene = main_scene(report)
    assert (scene["start"], scene["end"]) == pytest.approx((truth["start"], truth["end"]),
                                                           abs=EDGE_FRAMES)
    expect_shares(scene, a=75, b=25)
    expect_limit(scene, "gpu", "gpu_wait_ms")
    expect_rate(scene, truth)


def loading(report, truth):
    play(report, truth)
    assert report["scenes"][0]["kind"] == "loading"
    assert not [row for row in main_scene(report)["rows"] if row.get("op") == "tex_image"]


def two_levels(report, truth):
    play(report, truth)
    menu, *_, cave = (scene for scene in report["scenes"] if scene["frames"] >= 2 * EDGE_FRAMES)
    assert menu["limit"] == "sleep"
    assert cave["rows"][0]["label"] == "cave"


def whole_run_has(**shares):
    def shared(report, truth):
        expect_shares(report, **shares)
    return shared


def one_scene_has(**shares):
    def steady(report, truth):
        expect_shares(report, **shares)
        assert main_scene(report)["frames"] >= 0.9 * truth["frames"]
    return steady


def computes(report, truth):
    """A driver's two ways to shade differ in speed, so the shares are known only roughly."""
    scene = main_scene(report)
    shares = {row.get("label"): row["percent"] for row in scene["rows"]}
    assert min(shares["a"], shares["blur"]) >= 10, shares
    assert scene["gpu_ms"] <= 1.1 * 1000 / truth["fps"], "some work is counted twice"
    assert scene["unattributed_ms"] <= 0.15 * scene["gpu_ms"]
    expect_limit(scene, "gpu", "gpu_wait_ms")


def texts(stretch):
    return [finding["text"] for finding in stretch["findings"]]


def expect_no_blame_on_sleep(report):
    assert not [it for it in report["findings"] if "strace" in it["command"]], texts(report)


def expect_held(report, fps, most_missed=8):
    """A busy machine makes a few frames late."""
    pacing = main_scene(report)["pacing"]
    assert (main_scene(report)["limit"], pacing["kind"]) == ("sleep", "limiter"), report["verdict"]
    assert pacing["target_fps"] == pytest.approx(fps, rel=0.02)
    assert pacing["missed_percent"] <= most_missed and 0 < pacing["spare_ms"] < 1000 / fps


def holds(fps):
    def held(report, truth):
        expect_held(report, fps)
        assert main_scene(report)["pacing"]["spare_ms"] == pytest.approx(1000 / fps - 2, abs=1.5)
        assert (report["idle_s"], report["trends"], main_scene(report)["findings"]) == (0, [], [])
    return held


def collects(report, truth):
    expect_held(report, 60)
    expect_hitches(report, truth, "cpu", "program_ms")
    missed = report["pacing"]["missed_percent"] / 100 * truth["frames"]
    assert round(missed) >= len(truth["hitches"])
    assert re.search(r"hitches: (the program's CPU time|\+[\d.]+ ms in burn_ms)", texts(report)[0])
    expect_no_blame_on_sleep(report)


def drops_pictures(report, truth):
    expect_held(report, 12)
    assert texts(main_scene(report))[0].startswith("scaler takes ") and report["idle_s"] == 0


def types(report, truth):
    scene = main_scene(report)
    assert (scene["limit"], scene["pacing"]["kind"]) == ("sleep", "events")
    assert report["idle_s"] == pytest.approx(truth["idle_s"], rel=0.1)
    assert not [hitch for hitch in report["hitches"] if hitch["cause"] == "sleep"]
    assert texts(scene)[0].startswith("cells takes ")
    expect_no_blame_on_sleep(report)


def scrolls(report, truth):
    expect_held(report, 60)
    assert report["idle_s"] == pytest.approx(truth["idle_s"], rel=0.1)
    assert report["fps"]["mean"] == pytest.approx(60, rel=FPS_TOLERANCE)
    assert report["frame_ms"]["max"] < 100 and not report["findings"]


def stalls(report, truth):
    expect_held(report, 60)
    expect_hitches(report, truth, "sleep", "sleep_ms")
    assert report["idle_s"] == 0


def stops(report, truth):
    assert report["stopped_s"] == pytest.approx(1, abs=0.1) and report["idle_s"] == 0
    assert report["limit"] == "program" and report["frame_ms"]["max"] < 100


def polls(report, truth):
    expect_limit(main_scene(report), "gpu", "gpu_wait_ms")
    assert report["frames"] == truth["frames"] and texts(report)[0].startswith("track takes ")


def takes_turns(report, truth):
    assert "take turns; the wait is in glReadPixels." in main_scene(report)["verdict"]


def waits_for_game(report, truth):
    scene = main_scene(report)
    assert (scene["limit"], scene["limit_thread"], scene["pacing"]["kind"]) == (
        "program", "game", "none")
    busiest = scene["threads"][0]
    assert (busiest["name"], busiest["role"]) == ("game", "program")
    assert busiest["cpu_ms"] == pytest.approx(1000 / 60, rel=0.05)
    assert [thread["role"] for thread in scene["threads"]].count("render") == 1


def game_holds_rate(report, truth):
    expect_held(report, 60)
    assert main_scene(report)["pacing"]["spare_ms"] == pytest.approx(1000 / 60 - 8.5, abs=1)
    assert 'hitches: waiting for thread "game"' in texts(report)[0]


def ignores_spinner(report, truth):
    expect_held(report, 60, most_missed=15)
    assert report["threads"][0]["name"] == "mixer" and "mixer" not in " ".join(texts(report))


def loads_aside(report, truth):
    named = [hitch for hitch in report["hitches"] if hitch["thread"] == "loader"]
    assert sum(hitch["repeats"] for hitch in named) >= 3, report["hitches"]
    assert all(hitch["growth_ms"] <= hitch["ms"] for hitch in report["hitches"])


def leaks(report, truth):
    trend, = report["trends"]
    assert trend["what"] == "memory_bytes"
    assert trend["per_second"] == pytest.approx(truth["fps"] * 256 * 256 * 4, rel=0.05)
    assert trend["text"].endswith(" of 256x256 RGBA8, none deleted.")


def has_no_trend(report, truth):
    assert report["trends"] == []


def slows(report, truth):
    trends = {trend["what"]: trend["text"] for trend in report["trends"]}
    assert set(trends) == {"frame_ms", "gpu_ms"} and "in particles" in trends["gpu_ms"]


def keeps_linking(report, truth):
    assert texts(main_scene(report))[0].startswith("Compiling and linking shaders, in every frame")
    assert "run longer" not in " ".join(report["notes"] + [main_scene(report)["verdict"]])


def has_seven_scenes(report, truth):
    steady = [scene for scene in report["scenes"] if scene["kind"] == "steady"]
    assert [scene["rows"][0]["label"] for scene in steady] == [f"s{n}" for n in range(1, 8)]
    assert report["trends"] == []


# A name is a case of the program, on GLX unless it ends in "-egl".
CASES = {
    "two_windows": windows,
    "three_windows-egl": windows,
    "goes_offscreen": offscreen,
    "goes_to_readback-egl": offscreen,

    "limiter": limited_by("sleep", "sleep_ms"),
    "poll_limiter-egl": limited_by("sleep", "sleep_ms"),
    "busy_program": limited_by("program", "program_ms"),
    "busy_driver": limited_by("driver", "driver_ms"),

    "capped": holds(60),
    "capped_oddly-egl": holds(83),
    "capped_collector": collects,
    "dropping_video": drops_pictures,
    "typing": types,
    "scrolling-egl": scrolls,
    "stalls_in_play": stalls,
    "stopped": stops,

    "polls_fence": polls,
    "polls_status-egl": polls,
    "polls_query": polls,
    "takes_turns": takes_turns,
    "game_thread": waits_for_game,
    "capped_game_thread-egl": game_holds_rate,
    "capped_beside_spinner": ignores_spinner,
    "loader_thread": loads_aside,

    "leaks_textures": leaks,
    "streams_textures-egl": has_no_trend,
    "fills_a_cache": has_no_trend,
    "gathers_particles": slows,
    "links_every_frame": keeps_linking,
    "benchmark": has_seven_scenes,

    "gpu_spike": gpu_hitches("blast"),
    "upload_waits": gpu_hitches("a"),
    "blit_waits": gpu_hitches("burst"),
    "readback_waits-egl": gpu_hitches("a"),
    "cpu_spike": cpu_hitches("cpu", "program_ms"),
    "sleep_spike-egl": cpu_hitches("sleep", "sleep_ms"),
    "compile_spike": cpu_hitches("compile", "driver_ms"),
    "upload_spike": cpu_hitches("upload", "driver_ms"),

    "loading": loading,
    "pause_then_play": play,
    "two_levels-egl": two_levels,

    "new_context": whole_run_has(a=67, b=33),
    "relink-egl": one_scene_has(a=75, b=25),
    "numbered_group": one_scene_has(a=75, b=25),
    "nested_groups-egl": one_scene_has(a=75, b=25),
    "temporary_target": one_scene_has(a=75, b=25),
    "dynamic_resolution": one_scene_has(a=75, b=25),
    "one_in_four": one_scene_has(a=50, b=50),
    "rare_draw": one_scene_has(a=63, b=37),
    "compute_after_draw": computes,
}


@functools.cache
def present_scale():
    result = harness.run(harness.need_built("conclusions/conclusions-pbuffer"), "speed")
    harness.need_success(result)
    fill_ms = float(result.stdout.splitlines()[0])
    divisor = 2 ** max(int(math.log(fill_ms / FILL_MS, 4)), 0)
    return f"{divisor},{max(round(FILL_MS / fill_ms), 1)}"


def command(name, driver="llvmpipe"):
    case, _, window_system = name.partition("-")
    if driver == "present":
        return [harness.need_built("conclusions/conclusions-pbuffer"), case, present_scale()]
    program = harness.need_built(f"conclusions/conclusions-{window_system or 'glx'}")
    return [program, case, "simulated" if driver in gpu_rig.DRIVERS else DIVISORS[driver]]


def environment(env, driver="llvmpipe"):
    """Without its cache, a driver compiles in every run as it does in the first."""
    if driver in gpu_rig.DRIVERS:
        harness.need_rig()
        # With SINES_PER_INSTANCE in stage.c, this makes a usual fill take about FILL_MS.
        env = {**env, **gpu_rig.usual(driver, instance_us=0.01).environment()}
    return {**env, **harness.DRIVERS.get(driver, {}), **harness.NO_CACHE}


def profile(name, capture, env, driver="llvmpipe", options=()):
    """The report, and the program's own figures from the same run."""
    run = harness.profile(capture, *command(name, driver), options=options,
                          env=environment(env, driver))
    return run.report, json.loads(run.stdout)


def check(name, report, truth):
    expect_sound(report)
    CASES[name](report, truth)
