"""Profiles programs that we did not write, in a private home and on private displays."""

import subprocess
import time

import pytest

import harness

PATIENCE_S = 120


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """Keeps the programs from the user's settings, sound and session bus."""
    folder = tmp_path_factory.mktemp("home")
    folder.chmod(0o700)
    places = ["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"]
    return {**dict.fromkeys(places, folder), "SDL_AUDIODRIVER": "dummy",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", **harness.DRIVERS["llvmpipe"]}


@pytest.fixture
def on_x11(home, x11):
    return {**home, **x11}


def count_swaps(capture):
    return capture.read_bytes().count(b'"end":"swap"') if capture.exists() else 0


@pytest.fixture
def watch(tmp_path):
    """Profiles the first frames of a program that never ends by itself, and then stops it."""
    def run(*command, frames, env):
        capture, log = tmp_path / "capture.jsonl", tmp_path / "log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [harness.FIPS, "-o", capture, "--sample", "1", "--end", str(frames), *command],
                env=harness.environment(env), stdin=subprocess.DEVNULL, stdout=output,
                stderr=output)
        try:
            deadline = time.monotonic() + PATIENCE_S
            while count_swaps(capture) < frames:
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            process.terminate()
            process.wait(PATIENCE_S)
        finally:
            process.kill()
        return harness.Profiled(process.returncode, "", log.read_text(errors="replace"), capture,
                                harness.read_report(capture))
    return run
