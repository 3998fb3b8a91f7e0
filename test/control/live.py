"""Runs game.c in the background, and talks to it and to the fips inside it."""

import json
import os
import socket
import subprocess
import time

import pytest

import harness

PATIENCE_S = 120


def wait_for(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.02)
    return result


def container(desk, kind):
    """The words before a command that stand in for a container: it has its own XDG_RUNTIME_DIR,
    cannot open the launcher's memory, and with "namespaces" has its own process ids and /proc."""
    inside = desk.home / "inside"
    inside.mkdir(exist_ok=True)
    words = ["env", f"XDG_RUNTIME_DIR={inside}"]
    if kind == "variables":
        return [*words, "sh", "-c", 'FIPS_SESSION=${FIPS_SESSION}999 exec "$@"', "sh"]
    words += ["unshare", *["--user", "--map-current-user"] * (os.geteuid() != 0), "--pid", "--fork",
              "--kill-child", *["--mount-proc"] * (kind == "namespaces")]
    if harness.run(*words, "true").returncode:
        pytest.skip("may not make namespaces")
    return words


class Game:
    def __init__(self, desk, options, env, preloaded, wrapper):
        self.desk = desk
        self.capture = desk.home / f"{len(desk.games)}.jsonl"
        self.log = self.capture.with_suffix(".log")
        command = [*wrapper, harness.need_built("control/game")]
        if preloaded:
            env = {"LD_PRELOAD": harness.LIBFIPS, **env}
        else:
            command = [harness.FIPS, "-q", *options, *command]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [str(word).replace("CAPTURE", str(self.capture)) for word in command],
                env=harness.environment({**desk.env, **env}), text=True,
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        desk.games.append(self)
        _, _, pid = self.confirmation("r")
        self.pid = int(pid)
        self.path = desk.folder / f"{self.pid}.sock"

    def confirmation(self, letter):
        words = self.process.stdout.readline().split()
        assert words[:1] == [letter], self.log.read_text()
        return words

    def order(self, letter):
        """Returns how many frames the game has swapped, by its own count."""
        self.process.stdin.write(letter)
        self.process.stdin.flush()
        return int(self.confirmation(letter)[1])

    def draw(self, frames):
        first = self.order("r")
        wait_for(lambda: self.order("r") >= first + frames)

    def connect(self, request=b""):
        client = socket.socket(socket.AF_UNIX)
        self.desk.sockets.append(client)
        client.settimeout(PATIENCE_S)
        wait_for(lambda: client.connect_ex(str(self.path)) == 0)
        if request:
            client.sendall(request)
        return client

    def ask(self, request):
        with self.connect(request) as client, client.makefile("rb") as lines:
            return json.loads(lines.readline())

    def finish(self):
        """Returns what was printed on stderr."""
        self.process.stdin.close()
        assert self.process.wait(PATIENCE_S) == 0, self.log.read_text()
        return self.log.read_text()

    def records(self, kind):
        lines = self.capture.read_text().split("\n")[:-1]
        return [record for record in map(json.loads, lines) if record["type"] == kind]


class Desk:
    def __init__(self, home):
        self.home = home
        self.folder = home / f"fips-{os.geteuid()}"
        self.env = {"XDG_RUNTIME_DIR": home, "TMPDIR": home}
        self.games, self.sockets = [], []

    def start(self, *options, env=None, preloaded=False, wrapper=()):
        """Returns once the game has swapped. CAPTURE among the options stands for its own."""
        return Game(self, options, env or {}, preloaded, wrapper)

    def ctl(self, *words):
        return harness.run(harness.FIPS, "ctl", "--timeout", PATIENCE_S, *words, env=self.env)

    def reply(self, *words):
        result = self.ctl("--format", "json", *words)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def refusal(self, *words):
        result = self.ctl(*words)
        assert (result.returncode, result.stdout) == (2, "")
        return result.stderr

    def close(self):
        for client in self.sockets:
            client.close()
        for game in self.games:
            game.process.kill()
            game.process.wait()
            game.process.stdin.close()
            game.process.stdout.close()
