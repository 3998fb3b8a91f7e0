"""The socket, as other clients see it: good, slow, dead and garbled ones."""

import contextlib
import errno
import json
import os
import random
import re
import socket
from pathlib import Path

import pytest

import harness
from control.live import wait_for


def records_of(client):
    with client.makefile("rb") as lines:
        assert json.loads(lines.readline())["ok"]
        yield from map(json.loads, lines)


def sockets_of(game):
    """The flags of each one that it has open."""
    flags = []
    for link in Path(f"/proc/{game.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if os.readlink(link).startswith("socket:"):
                info = Path(f"/proc/{game.pid}/fdinfo/{link.name}").read_text()
                flags.append(int(re.search(r"flags:\s*(\d+)", info)[1], 8))
    return flags


def test_ways_to_end_a_request(desk):
    game = desk.start("--control")
    assert game.ask(b"stop\r\n")["state"] == "paused"
    client = game.connect(b"sta")
    assert game.ask(b"status\n")["state"] == "paused"
    client.sendall(b"rt")
    client.shutdown(socket.SHUT_WR)
    assert json.load(client.makefile())["state"] == "recording"


def test_garbage_gets_an_error(desk):
    game = desk.start("--control")
    causes = {b"\n": "unknown verb", b"stop it\n": "no argument", b"stop\0\n": "zero byte",
              b"\xff\x1b%n%s\n": "unknown verb", b"x" * 20000: "under 4200 bytes"}
    noise = random.Random(1)
    causes.update({noise.randbytes(noise.randrange(6000)) + b"\n": "" for _ in range(20)})
    for request, cause in causes.items():
        reply = game.ask(request)
        assert not reply["ok"] and cause in reply["error"]
    assert desk.reply("status")["state"] == "recording"
    assert game.finish() == ""


def test_idle_and_dead_clients_keep_nobody_out(desk):
    game = desk.start("--control")
    for _ in range(60):
        game.connect(b"sto")
    game.order("s")
    for request in 20 * [b"stop\n", b"watch\n", b""]:
        game.connect(request).close()
    game.order("r")
    assert desk.reply("status").items() >= {"state": "recording", "watchers": 0}.items()
    game.order("s")
    assert len(sockets_of(game)) <= 1 + 16
    assert game.finish() == ""


def test_children_inherit_no_socket(desk):
    game = desk.start("--control")
    watcher = records_of(game.connect(b"watch\n"))
    next(watcher)
    game.connect()
    desk.reply("status")
    game.order("f")
    assert desk.reply("status")["watchers"] == 1
    game.order("s")
    closes_on_exec = [bool(flags & os.O_CLOEXEC) for flags in sockets_of(game)]
    assert len(closes_on_exec) >= 3 and all(closes_on_exec)  # ctl's own may linger for a frame


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_is_turned_away(desk):
    game = desk.start("--control")
    for path in desk.home, desk.folder, game.path:
        path.chmod(0o777 if path == game.path else 0o711)
    game.order("s")
    with socket.socket(socket.AF_UNIX) as client:
        os.seteuid(65534)
        try:
            error = client.connect_ex(str(game.path))
        finally:
            os.seteuid(0)
        if error == errno.EACCES:
            pytest.skip("the temporary folder is closed to other users")
        client.sendall(b"stop\n")
        game.order("r")
        with contextlib.suppress(ConnectionResetError):
            assert client.recv(100) == b""
    assert game.ask(b"status\n")["state"] == "recording"


@pytest.mark.parametrize("loss", ["c", "d", "file"])
def test_listens_again_after_losing_the_socket(desk, loss):
    game = desk.start("--control")
    next(records_of(game.connect(b"watch\n")))
    if loss == "file":
        game.path.unlink()
    else:
        game.order(loss)
    wait_for(lambda: desk.ctl("status").returncode == 0)
    assert game.finish() == ""


@pytest.mark.parametrize("options", [[], ["-o", "CAPTURE"]])
def test_a_watcher_gets_a_capture(desk, options):
    game = desk.start("--control", "--sample", 1, *options)
    game.order("m")
    game.draw(2)
    seen, frames = [], []
    records = records_of(game.connect(b"watch\n"))
    while len(frames) < 10:
        seen.append(next(records))
        frames += [seen[-1]] if seen[-1]["type"] == "frame" else []
    assert game.finish() == ""
    numbers = [frame["number"] for frame in frames]
    assert numbers == list(range(numbers[0], numbers[-1] + 1))
    assert len([record for record in seen if record.get("label", "").startswith("crowd")]) == 3000

    copy = desk.home / "copy.jsonl"
    copy.write_text("".join(json.dumps(record) + "\n" for record in seen))
    result = harness.run(harness.FIPS, "report", copy, "--format", "json")
    assert result.stderr == ""
    calls = {row["label"]: row["calls"] for row in json.loads(result.stdout)["rows"]
             if row["op"] == "shader"}
    assert calls == {"red": 2, "green": 3}
    if options:
        assert [frame for frame in game.records("frame")
                if frame["end"] == "swap" and frame.get("number") in numbers] == frames
        assert len(game.records("process")) == 1 and game.records("state") == []


def test_a_stalled_watcher_misses_whole_frames(desk):
    game = desk.start("--control", "--method", "serial", env={"GALLIUM_NOOP": 1})
    records = records_of(game.connect(b"watch\n"))
    last = next(record for record in records if record["type"] == "frame").get("number", 0)
    game.order("u")
    game.draw(8000)
    stalled_until = game.order("r")
    missed = 0
    for record in records:
        if record["type"] == "frame":
            missed += record["number"] - last - 1
            last = record["number"]
        if last > stalled_until:
            break
    assert last > stalled_until and missed > 0
    assert game.finish() == ""


def test_watchers_are_limited_and_told_the_state(desk):
    game = desk.start("--paused")
    clients = [game.connect(b"watch\n") for _ in range(4)]
    states = (record["state"] for record in records_of(clients[0]) if record["type"] == "state")
    assert next(states) == "paused"
    wait_for(lambda: desk.reply("status")["watchers"] == 4)
    assert "limit of 4 watchers" in game.ask(b"watch\n")["error"]
    clients[1].close()
    wait_for(lambda: desk.reply("status")["watchers"] == 3)
    desk.reply("start")
    assert next(states) == "recording"
