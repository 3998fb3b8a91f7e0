"""A game that shares only /tmp with its launcher. See live.container for the stand-ins."""

import os
import signal
import socket
import struct
import tempfile
from pathlib import Path

import pytest

import harness
from control.live import container, wait_for
from fake import scripted
from harness import FIPS, run

each_container = pytest.mark.parametrize("kind", ["variables", "namespaces", "process ids"])


def command_of(pid):
    return Path(f"/proc/{pid}/comm").read_text().strip()


@each_container
def test_a_killed_game_is_known_by_its_outer_id(desk, kind):
    game = desk.start("--control", "-o", "CAPTURE", wrapper=container(desk, kind))
    game.draw(3)
    pid = desk.reply("status")["pid"]
    assert command_of(pid) == "game"
    os.kill(pid, signal.SIGKILL)
    game.process.wait()
    assert "no OpenGL" not in game.log.read_text()
    assert [process["pid"] for process in harness.read_report(game.capture)["processes"]] == [pid]
    assert "no program" in desk.refusal("status") and not list(desk.folder.iterdir())


@each_container
def test_the_launcher_prints_the_report(desk, kind):
    result = run(FIPS, *container(desk, kind), *scripted.command("plain"), env=desk.env)
    assert harness.final_reports(result.stderr) == 1 and "no OpenGL" not in result.stderr


@each_container
def test_ctl_reaches_it_from_both_sides(desk, kind):
    game = desk.start("--paused", wrapper=container(desk, kind))
    pid = desk.reply("start")["pid"]
    for chosen in pid, game.process.pid:
        assert desk.reply("status", "--pid", chosen)["state"] == "recording"
    game.path = desk.folder / f"{pid}.sock"
    peer = game.connect().getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    assert struct.unpack("3i", peer)[0] == pid

    game.order("f")
    game.order("c")
    wait_for(lambda: desk.ctl("status").returncode == 0)
    desk.env["XDG_RUNTIME_DIR"] = desk.home / "inside"
    wait_for(lambda: desk.ctl("stop").returncode == 0)
    assert game.finish() == ""


def test_a_runtime_folder_that_does_not_exist(desk):
    game = desk.start("--control", wrapper=["env", f"XDG_RUNTIME_DIR={desk.home}/absent"])
    assert desk.reply("status")["pid"] == game.pid
    assert game.finish() == ""


def test_two_games_with_one_process_id(desk):
    games = [desk.start("--control", wrapper=container(desk, "namespaces")) for _ in range(2)]
    assert games[0].pid == games[1].pid
    assert len({desk.reply("status", "--pid", game.process.pid)["pid"] for game in games}) == 2


@each_container
def test_usage_is_the_games_own(desk, kind):
    path = desk.home / "usage.dat"
    game = desk.start("--monitor", path, "-p", 2, wrapper=container(desk, kind))
    line = wait_for(lambda: path.read_text().split("\n")[2:-1])[0].split("\t")
    assert command_of(line[-1]) == "game"
    assert game.finish() == ""


def test_the_runs_folder_goes_with_it():
    result = run(FIPS, "sh", "-c", 'ls -d "$FIPS_RUN_FOLDER"')
    assert result.stdout.startswith("/tmp/") and not Path(result.stdout.strip()).exists()


def test_a_killed_launchers_folder_is_cleared_later():
    script = 'echo "$FIPS_RUN_FOLDER"; kill -KILL $PPID'
    folder = Path(run(FIPS, "sh", "-c", script).stdout.strip())
    with tempfile.TemporaryDirectory(prefix=folder.name[:-6], dir="/tmp") as longer:
        for path in folder, longer:
            os.utime(path, (0, 0))
        run(FIPS, "true")
        assert not folder.exists() and Path(longer).exists()
