"""fips ctl, as its user sees it."""

import os
import signal
import stat
import time

import pytest

import harness
from control.live import wait_for


def swaps(game):
    return [frame.get("number", 0) for frame in game.records("frame") if frame["end"] == "swap"]


def test_nothing_listens_without_control(desk):
    desk.start()
    assert not desk.folder.exists()
    assert "no program is running with --control" in desk.refusal("status")


def test_a_run_that_was_stopped_is_not_called_whole(desk):
    game = desk.start("--control", "-o", "CAPTURE")
    game.draw(3)
    last = desk.reply("stop")["frame"] - 1
    game.draw(3)
    game.finish()
    title = harness.run(harness.FIPS, "report", game.capture).stdout
    assert title.startswith((f"fips: part (frames 0-{last}) of ", "fips: main scene of "))


def test_records_exactly_the_frames_between_start_and_stop(desk):
    game = desk.start("--paused", "-o", "CAPTURE")
    assert desk.reply("status").items() >= {"state": "paused", "recorded_frames": 0}.items()
    expected = []
    for _ in range(2):
        before = game.order("r")
        first = desk.reply("start")["frame"]
        assert before < first <= game.order("r")
        game.draw(5)
        expected += range(first, desk.reply("stop")["frame"])
        game.draw(5)
    # They are on disk while the game still runs.
    wait_for(lambda: swaps(game) == expected)
    assert desk.reply("status")["recorded_frames"] == len(expected)
    game.finish()
    report = harness.read_report(game.capture)
    assert report["frames"] == len(expected)
    assert report["counters"]["draw_calls"] == 5 * len(expected)
    assert not game.path.exists()


def test_plain_preload(desk):
    game = desk.start(env={"FIPS_PAUSED": 1, "FIPS_INTERVAL": 0}, preloaded=True)
    assert desk.ctl("start").stdout.startswith("ok: recording from frame ")
    status = desk.ctl("status").stdout
    assert f"game (pid {game.pid})" in status and "recording" in status
    game.draw(3)
    assert desk.ctl("stop").stdout.startswith("ok: paused at frame ")
    assert "no capture" in desk.ctl("mark", "lost").stderr
    assert " of game (pid " in game.finish()


def test_start_and_end_still_hold(desk):
    early = desk.start("--paused", "--start", 10**12)
    assert "waiting for --start" in desk.ctl("start").stdout
    early.finish()
    desk.start("--control", "--end", 2).draw(2)
    assert desk.reply("status")["state"] == "finished"
    assert "--end 2" in desk.refusal("start")


def test_marks(desk):
    game = desk.start("--control", "-o", "CAPTURE")
    texts = ["boss fight", '"\\</script>\x1b[2J é 水', "x" * 255, "--dash"]
    before_ns = time.monotonic_ns()
    game.draw(1)
    frames = [desk.reply("mark", "--", *text.split(" "))["frame"] for text in texts]
    after_ns = time.monotonic_ns()
    assert "1 to 255 bytes" in desk.refusal("mark", "x" * 256)
    assert "1 to 255 bytes" in desk.refusal("mark", "")
    marks = game.records("mark")
    assert [(mark["frame"], mark["text"]) for mark in marks] == list(zip(frames, texts))
    assert all(before_ns < mark["at_ns"] < after_ns for mark in marks)
    game.draw(2)
    game.finish()
    starts = {frame.get("number"): frame["start_ns"] for frame in game.records("frame")}
    assert [mark["at_ns"] for mark in marks] == [starts[frame] for frame in frames]


def test_listing_and_choosing_counters(desk):
    game = desk.start("--paused", "--sample", 1, "-o", "CAPTURE")
    offered = desk.reply("counters")["counters"]
    vertices = next(counter for counter in offered if counter["name"] == "vertices_submitted")
    assert vertices["unit"] and vertices["description"]
    listing = desk.ctl("counters").stdout.splitlines()
    assert [line.split()[0] for line in listing] == [counter["name"] for counter in offered]

    assert "ok" in desk.ctl("enable", "vertices_submitted", "primitives_submitted").stdout
    refusal = desk.refusal("enable", "vertices_submited")
    assert "vertices_submited" in refusal and "vertices_submitted" in refusal
    assert desk.reply("status")["enabled"] == "vertices_submitted,primitives_submitted"
    first = desk.reply("start")["frame"]
    game.draw(5)
    end = desk.reply("enable", "")["frame"]
    game.draw(5)
    game.finish()
    assert [frame["number"] for frame in game.records("frame") if "readings" in frame] \
        == list(range(first, end))
    green = next(row for row in harness.read_report(game.capture)["rows"]
                 if row.get("label") == "green")
    assert green["counters"]["vertices_submitted"] == pytest.approx(9)
    assert green["counters"]["primitives_submitted"] == pytest.approx(3)


@pytest.mark.parametrize("words, cause", [
    ([], "needs a verb"), (["dance"], "unknown verb 'dance'"), (["mark"], "takes a text"),
    (["stop", "now"], "takes no argument"), (["mark", "a\nstop"], "single line"),
    (["mark", "x" * 5000], "under 4200 bytes"), (["status", "--pid", "x"], "--pid"),
    (["status", "--timeout", "0"], "--timeout"), (["status", "--loud"], "--loud")])
def test_bad_usage(desk, words, cause):
    assert cause in desk.refusal(*words)


def test_choosing_among_runs(desk):
    one, other = desk.start("--control"), desk.start("--control")
    listing = desk.refusal("stop")
    assert f"--pid {one.pid} " in listing and f"--pid {other.pid} " in listing
    assert f"process {os.getpid()} is not running" in desk.refusal("stop", "--pid", os.getpid())
    assert desk.reply("stop", "--pid", one.pid)["pid"] == one.pid
    by_launcher = desk.reply("status", "--pid", other.process.pid)
    assert (by_launcher["pid"], by_launcher["state"]) == (other.pid, "recording")


def test_a_request_that_timed_out_never_takes_effect(desk):
    game = desk.start("--control", "-o", "CAPTURE")
    game.order("s")
    for words in ["stop"], ["mark", "late"]:
        assert "did not answer within 0.1 s" in desk.refusal(*words, "--timeout", 0.1)
    game.order("r")
    assert desk.reply("status")["state"] == "recording"
    assert game.records("mark") == []


@pytest.mark.parametrize("sweeper", ["ctl", "run"])
def test_stale_sockets_are_cleared(desk, sweeper):
    game = desk.start("--control")
    os.kill(game.pid, signal.SIGKILL)
    game.process.wait()
    (desk.folder / "notes.txt").touch()
    assert game.path.exists()
    if sweeper == "ctl":
        assert "no program" in desk.refusal("status")
    else:
        desk.start("--control")
    assert not game.path.exists() and (desk.folder / "notes.txt").exists()


def test_the_folder_is_private(desk):
    desk.env["XDG_RUNTIME_DIR"] = ""
    game = desk.start("--control")
    assert stat.S_IMODE(desk.folder.stat().st_mode) == 0o700
    assert stat.S_IMODE(game.path.stat().st_mode) == 0o600


def test_a_folder_too_long_for_an_address(desk):
    desk.env["XDG_RUNTIME_DIR"] = desk.home / ("deep" * 40)
    desk.env["XDG_RUNTIME_DIR"].mkdir()
    game = desk.start("--control")
    assert desk.reply("status")["pid"] == game.pid


# Only root can give a folder away.
@pytest.mark.parametrize("cause", ["open to others", "a link"]
                         + ["another user"] * (os.geteuid() == 0))
def test_both_sides_refuse_an_unsafe_folder(desk, cause):
    real = desk.home / "elsewhere" if cause == "a link" else desk.folder
    real.mkdir(0o700)
    if cause == "a link":
        desk.folder.symlink_to(real)
    elif cause == "another user":
        os.chown(real, 65534, -1)
    else:
        real.chmod(0o755)
    game = desk.start("--control")
    assert cause in desk.refusal("status")
    assert list(real.iterdir()) == []
    assert game.finish().count(cause) == 1
