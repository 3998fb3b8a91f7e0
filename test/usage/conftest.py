import json

import pytest

import harness
from usage.machine import SECOND, Machine
from usage.runs import Dialogue, Monitor, Stepper


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "root")


@pytest.fixture
def dialogues():
    started = []
    yield started
    for dialogue in started:
        dialogue.process.kill()
        dialogue.process.wait()


@pytest.fixture
def open_sampler(machine, dialogues):
    """Gives a function that takes a reading, so many seconds after the last."""
    machine.process(4242)

    def start(renderer="", pid=4242, env=machine.env):
        dialogue = Dialogue([harness.need_built("usage/sample"), pid, renderer], env)
        dialogues.append(dialogue)
        now_ns = 0

        def read(seconds=1):
            nonlocal now_ns
            now_ns += round(seconds * SECOND)
            return json.loads(dialogue.ask(now_ns))
        return read
    return start


@pytest.fixture
def read(open_sampler):
    return open_sampler()


@pytest.fixture(params=["launcher", "preload"])
def monitor(request, tmp_path):
    return Monitor(tmp_path, request.param == "launcher")


@pytest.fixture
def step(monitor, dialogues):
    """Starts stepper.c under the monitor. The serial method has its results as a frame ends."""
    def start(renderer="Fake GPU", env=None, wrapper=(), **settings):
        command = [*wrapper, harness.need_built("usage/stepper"), renderer]
        dialogues.append(Stepper(*monitor.prepare(command, env, {"method": "serial", **settings})))
        return dialogues[-1]
    return start
