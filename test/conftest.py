"""Fixtures that all tests share, and the closing count."""

import fcntl
import functools
import os
import socket
import subprocess
import time

import pytest

pytest.register_assert_rewrite("harness", "support", "fake.scripted", "usage.runs")
import harness  # noqa: E402


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The private display servers have no GPU."""
    for item in items:
        if {"x11", "wayland"} & set(item.fixturenames):
            item.add_marker("software")


@pytest.fixture(autouse=True)
def cores(request):
    """A test marked `alone` waits for the other workers' tests to end, and holds off their next."""
    with open(__file__) as lock:
        is_alone = request.node.get_closest_marker("alone")
        fcntl.flock(lock, fcntl.LOCK_EX if is_alone else fcntl.LOCK_SH)
        yield


@pytest.fixture
def profile(tmp_path):
    """Runs a command under fips, every frame timed unless `options` says otherwise."""
    return functools.partial(harness.profile, tmp_path / "capture.jsonl")


@pytest.fixture
def preload(tmp_path):
    """Runs a command with libfips.so in LD_PRELOAD, every frame timed."""
    return functools.partial(harness.preload, tmp_path / "capture.jsonl")


@pytest.fixture(scope="session")
def x11():
    """The environment of a private X server."""
    reader, writer = os.pipe()
    server = subprocess.Popen(
        [harness.need_program("Xvfb"), "-displayfd", str(writer), "-screen", "0", "1024x768x24",
         "-nolisten", "tcp", "-noreset"], pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    with os.fdopen(reader) as announcement:
        number = announcement.readline().strip()
    assert number, "Xvfb did not start"
    yield {"DISPLAY": f":{number}"}
    server.terminate()
    server.wait()


@pytest.fixture(scope="session")
def wayland(tmp_path_factory):
    """The environment of a private Wayland compositor."""
    folder = tmp_path_factory.mktemp("wayland")
    folder.chmod(0o700)
    env = {"XDG_RUNTIME_DIR": folder}
    # The default shell would start clients of its own.
    server = subprocess.Popen(
        [harness.need_program("weston"), "--backend=headless-backend.so", "--no-config",
         "--shell=kiosk-shell.so", "--socket=socket", f"--log={folder / 'log'}"],
        env=harness.environment(env))
    with socket.socket(socket.AF_UNIX) as client:
        while client.connect_ex(str(folder / "socket")):
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.01)
    yield {**env, "WAYLAND_DISPLAY": "socket"}
    server.terminate()
    server.wait()


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
    skips = f", {skipped} skipped" if skipped else ""
    print(f"{passed} passed, {failed + errors} failed{skips}")
