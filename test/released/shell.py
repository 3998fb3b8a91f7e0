"""Runs a user's command lines against a build of fips, for pinning and for checking alike."""

import contextlib
import json
import os
import pty
import re
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import harness

PATIENCE_S = 120
SH = ["timeout", "-s", "KILL", str(PATIENCE_S), "sh", "-c"]
# What a table names under one option or another. Unlike its wording, these come from the program.
NAMES = ["Shader program 2", "landscape", "Default framebuffer", "draw_frame", "draw_calls"]


def page_data(page):
    return re.search(r'<script id="data"[^>]*>(.*?)</script>', page, re.S)[1] + "\n"


def read_records(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


class Shell:
    """A folder with a release's inputs, where `fips` and $LIBFIPS are those of `build`."""

    def __init__(self, release, build):
        # pytest's own folders can be too long for a socket's path.
        self.temporary = tempfile.TemporaryDirectory(prefix="fips-")
        self.home = Path(self.temporary.name)
        programs = self.home / "bin"
        programs.mkdir()
        (programs / "fips").symlink_to(build / "fips")
        (programs / "game").symlink_to(harness.BUILD / f"test/released/game-{release.name}")
        (programs / "fake-workload").symlink_to(harness.BUILD / "test/fake/fake-workload")
        (programs / "fips-demo").symlink_to(harness.BUILD / "demo/fips-demo")
        for path in release.glob("inputs/*"):
            (self.home / path.name).write_bytes(path.read_bytes())
        self.env = {**harness.DRIVERS["llvmpipe"], "PATH": f"{programs}:{os.environ['PATH']}",
                    "LIBFIPS": build / "libfips.so", "XDG_RUNTIME_DIR": self.home, "LC_ALL": "C",
                    "TERM": "xterm", "COLUMNS": 100}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.temporary.cleanup()

    def run(self, line):
        result = harness.run(*SH, line, env=self.env, cwd=self.home)
        if result.stdout.lower().startswith("<!doctype html"):
            result.stdout = page_data(result.stdout)
        return result

    def start(self, line, **options):
        return subprocess.Popen([*SH, line], env=harness.environment(self.env), cwd=self.home,
                                **options)

    def quit_on_terminal(self, line):
        """The exit status of a full-screen command, after a q."""
        screen, terminal = pty.openpty()
        with open(screen, "r+b", buffering=0) as screen:
            with open(terminal, "wb") as terminal:
                process = self.start(line, stdin=terminal, stdout=terminal, stderr=terminal)
            with contextlib.suppress(OSError):
                while screen.read(4096):
                    screen.write(b"q")
            return process.wait()

    def effects(self, line):
        """What the options of a run did, short of any figure that is estimated."""
        result = self.run(line)
        found = {"status": result.returncode, "tables": result.stderr.count("glClear(+)"),
                 "named": {name: True for name in NAMES if name in result.stderr},
                 "listened": any(self.home.glob("fips-*/"))}
        if (self.home / "usage.dat").exists():
            names, _, *lines = (self.home / "usage.dat").read_text().splitlines()
            found["monitor"] = {"columns": names.split("\t"),
                                "frames": [line.split("\t")[1] for line in lines]}
        if (self.home / "run.jsonl").exists():
            found.update(self.recorded())
        return found

    def recorded(self):
        records = read_records(self.home / "run.jsonl")
        report = json.loads(self.run("fips report run.jsonl -f json --by group").stdout or "{}")
        pictures = [record for record in records if record["type"] == "thumbnail"]
        if pictures:  # The real clock decides all else in such a run.
            return {"thumbnail": [pictures[-1]["width"], pictures[-1]["height"]]}
        if not report.get("frames"):
            return {"frames": 0}
        share = report["timed_frames"] / report["frames"]
        return {**{key: report[key] for key in ("frames", "method", "frame_end")},
                # Which frames of a short run are sampled is not promised.
                "mostly_timed": share > 0.75 if share == 1 or report["frames"] > 40 else None,
                "first_frame": next(record.get("number", 0) for record in records
                                    if record["type"] == "frame"),
                "has_spans": any("spans" in record for record in records),
                "has_sites": any("site" in record for record in records),
                "row_counters": report.get("row_counters", {}),
                "regions": {"/".join(row["path"]): [row["source"], row["calls"]]
                            for row in report["rows"] if row["source"]}}

    @contextlib.contextmanager
    def playing(self, line):
        """Keeps a game running, whose process id is $PID."""
        game = self.start(line, stdin=subprocess.PIPE)
        try:
            while not (found := list(self.home.glob("fips-*/*.sock"))):
                assert game.poll() is None, line
                time.sleep(0.005)
            self.socket, self.env["PID"] = found[0], found[0].stem
            yield
        finally:
            game.stdin.close()
            game.wait()
        assert game.returncode == 0, line

    def ask(self, request):
        """The reply to a request on the socket, or to a command line that begins with `fips`."""
        if request.startswith("fips top"):
            return {"status": self.quit_on_terminal(request)}
        if request.startswith("fips "):
            result = self.run(request)
            reply = json.loads(result.stdout) if result.stdout.startswith("{") else {}
            return {"status": result.returncode, **reply}
        # A watcher is sent rates only once there are some.
        while request == "watch" and self.ask("status")["timed_frames"] < 2:
            time.sleep(0.005)
        with socket.socket(socket.AF_UNIX) as client:
            client.settimeout(PATIENCE_S)
            # The file is there a moment before anything listens.
            while client.connect_ex(str(self.socket)):
                assert self.socket.exists()
                time.sleep(0.005)
            client.sendall(request.encode() + b"\n")
            with client.makefile("rb") as lines:
                reply = json.loads(lines.readline())
                return {**reply, "stream": first_records(lines)} if request == "watch" else reply


def first_records(lines):
    """The first record of each type that a watcher gets, up to a frame."""
    found = {}
    while "frame" not in found:
        record = json.loads(lines.readline())
        found.setdefault(record["type"], record)
    # A key whose value is 0 is left out, so only these are in every frame.
    always = ["type", "stream", "start_ns", "duration_ns", "end", "method", "counters", "cells"]
    return {**found, "frame": {key: found["frame"][key] for key in always}}
