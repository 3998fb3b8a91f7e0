"""Programs under --monitor, and the files that they leave."""

import json
import subprocess
import time

import harness

COLUMNS = ("time_s frame fps cpu_user_percent cpu_system_percent gpu_percent gpu_idle_percent "
           "frequency_mhz voltage_v power_w gpu_memory_bytes resident_bytes engines source "
           "pid").split()


def read_lines(path):
    """Each whole line as a dict, without its unknown figures."""
    header, run, *lines = path.read_text().split("\n")[:-1]
    assert header == "# " + "\t".join(COLUMNS) and run.startswith("# run ")
    return [{name: value if name in ("engines", "source") else json.loads(value)
             for name, value in zip(COLUMNS, line.split("\t"), strict=True) if value != "NaN"}
            for line in lines]


def column(lines, name):
    return [line.get(name) for line in lines]


def read_records(capture):
    return [json.loads(line) for line in capture.read_text().splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Monitor:
    """Runs commands with the launcher or with plain LD_PRELOAD. Settings are named as options."""

    def __init__(self, folder, with_launcher):
        self.path, self.capture = folder / "profile.dat", folder / "capture.jsonl"
        self.with_launcher = with_launcher

    def prepare(self, command, env, settings):
        settings = {"monitor": self.path, "quiet": True, **settings}
        if self.with_launcher:
            options = [f"--{name}" if value is True else f"--{name}={value}"
                       for name, value in settings.items()]
            return [harness.FIPS, *options, "--", *command], env or {}
        variables = {f"FIPS_{name.upper()}": 1 if value is True else value
                     for name, value in settings.items()}
        return command, {"LD_PRELOAD": harness.LIBFIPS, **variables, **(env or {})}

    def run(self, *command, env=None, **settings):
        command, env = self.prepare(command, env, settings)
        self.result = harness.run(*command, env=env, cwd=self.path.parent)
        assert self.result.returncode == 0, self.result.stderr
        return self.lines()

    def lines(self):
        return read_lines(self.path)

    def wait_for(self, count):
        wait_until(lambda: len(self.lines()) >= count)
        return self.lines()


class Dialogue:
    """A program that answers each line of input with one line."""

    def __init__(self, command, env):
        self.process = subprocess.Popen(
            [str(word) for word in command], env=harness.environment(env), text=True,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, line):
        print(line, file=self.process.stdin, flush=True)
        return self.process.stdout.readline()

    def finish(self):
        self.process.stdin.close()
        self.process.stdout.read()
        return self.process.wait(120)


class Stepper(Dialogue):
    def __init__(self, command, env):
        super().__init__(command, env)
        self.pid = int(self.process.stdout.readline())

    def do(self, *lines):
        for line in lines:
            assert self.ask(line) == "ok\n"
