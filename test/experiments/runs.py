"""Runs this folder's programs under fips and bare."""

import itertools
import json
import re
import subprocess

import harness
from control.live import wait_for

# With so large a budget, an experiment comes as soon as the rows are known.
QUICK = ("--overhead", 1000)


def without_repeats(text):
    """A window's colour is printed at every swap, and the bare run has fewer."""
    return [line for line, _ in itertools.groupby(
        sorted(text.splitlines(), key=lambda line: line.startswith("shown")))]


def run_unnoticed(profile, program, words, options, env=None):
    """Under fips, the program must see all that it sees bare: pixels, state, results, messages."""
    env = {**harness.DRIVERS["llvmpipe"], **(env or {})}
    command = (harness.need_built(f"experiments/{program}"), *words.split())
    result = profile(*command, options=options, env=env)
    bare = harness.run(*command, env=env)
    assert bare.returncode == 0 and "pixels" in bare.stdout, bare.stderr
    assert without_repeats(result.stdout) == without_repeats(bare.stdout)
    return result


def records(capture, kind):
    return [record for record in map(json.loads, capture.read_text().split("\n")[:-1])
            if record["type"] == kind]


def record_about(capture, kind, label):
    names = {name["id"] for name in records(capture, "name") if name.get("label") == label}
    return next(record for record in records(capture, kind) if record["name"] in names)


def page_data(capture):
    result = harness.run(harness.FIPS, "report", capture, "--format", "html")
    assert result.returncode == 0
    text = re.search(r'<script id="data"[^>]*>(.*?)</script>', result.stdout, re.S)[1]
    return json.loads(text), result.stderr


def append_damaged(capture, good, faults):
    with capture.open("a") as file:
        file.writelines(json.dumps({**good, **fault}) + "\n" for fault in faults)


class Running:
    """A program of this folder, which draws until it is told to finish."""

    def __init__(self, folder, words, *options, program="planted", driver="llvmpipe"):
        self.capture, self.log = folder / "capture.jsonl", folder / "log"
        self.env = {**harness.DRIVERS[driver], "XDG_RUNTIME_DIR": folder, "TMPDIR": folder}
        self.command = [harness.need_built(f"experiments/{program}"), *words.split()]
        self.folder = folder
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, [harness.FIPS, "-o", self.capture, "--interval", 0, *QUICK, *options,
                               *self.command, "wait"])),
                env=harness.environment(self.env), cwd=folder, text=True, stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, stderr=log)

    def wait_for(self, text, file=None):
        file = file or self.log
        wait_for(lambda: file.exists() and text in file.read_text(), self.log.read_text)

    def ctl(self, *words):
        return harness.run(harness.FIPS, "ctl", "--timeout", 120, *words, env=self.env,
                           cwd=self.folder)

    def finish(self):
        """Returns the report, once it is clear that the program has noticed nothing."""
        seen, _ = self.process.communicate(timeout=120)
        assert self.process.returncode == 0, self.log.read_text()
        assert seen == harness.run(*self.command, env=self.env, cwd=self.folder).stdout
        return harness.read_report(self.capture)
