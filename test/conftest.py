"""Fixtures that all tests share, and the closing count."""

import functools
import os
import subprocess

import pytest

pytest.register_assert_rewrite("harness")
import harness  # noqa: E402


@pytest.fixture
def profile(tmp_path):
    """Runs a command under fips, every frame timed unless `options` says otherwise."""
    return functools.partial(harness.profile, tmp_path / "capture.jsonl")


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


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" if skipped else ""))
