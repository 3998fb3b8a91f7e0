"""Runs programs bare and under fips, and reads back what fips measured."""

import errno
import json
import os
import pty
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import gpu_rig

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TEST_BUILD_DIR", SOURCE / "build")).resolve()
FIPS = BUILD / "fips"
LIBFIPS = BUILD / "libfips.so"
METHODS = ["elapsed", "timestamp", "serial"]

# On a machine that has another vendor's driver too, libglvnd would prefer that one.
MESA = {"LIBGL_ALWAYS_SOFTWARE": "1", "__GLX_VENDOR_LIBRARY_NAME": "mesa"}
MESA.update(("__EGL_VENDOR_LIBRARY_FILENAMES", str(path))
            for path in Path("/usr/share/glvnd/egl_vendor.d").glob("*mesa.json"))
SOFTWARE = ["llvmpipe", "softpipe", "zink"]
DRIVERS = {name: {**MESA, "GALLIUM_DRIVER": name} for name in SOFTWARE}
# fips takes this one for hardware, yet it draws real pixels.
DRIVERS["zink-as-gpu"] = {**DRIVERS["zink"], "force_gl_renderer": "Test GPU"}
NO_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
# `scripts/validate` tries whatever driver is present, of which nothing can be assumed.
ANY_DRIVER = os.environ.get("TEST_DRIVER") == "present"


def need(present, what):
    """Skips without a prerequisite, except in CI, where a skip would hide a fault."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def need_success(bare, status=0):
    """Of a run without fips. An unknown driver may lack what the program uses."""
    if bare.returncode != status:
        (pytest.skip if ANY_DRIVER else pytest.fail)(f"fails without fips: {bare.stderr}")


def need_program(name):
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/games")
    need(path, name)
    return path


def need_built(name):
    """A program or library from test/, which is built only where its dependencies were found."""
    path = BUILD / "test" / name
    need(path.exists(), path)
    return path


def need_rig():
    """The simulated GPU, which is built only for a Mesa that it knows."""
    missing = gpu_rig.what_is_missing(BUILD)
    need(not missing, missing)


def environment(extra=None):
    ignored = ("FIPS_", "LD_PRELOAD", "DISPLAY", "WAYLAND_DISPLAY", "NO_COLOR")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    return {**kept, **{name: str(value) for name, value in (extra or {}).items()}}


def run(*command, env=None, timeout=180, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
               "stderr": subprocess.PIPE, **options}
    return subprocess.run([str(word) for word in command], env=environment(env), text=True,
                          errors="replace", timeout=timeout, **options)


def has_attributes(folder):
    """Whether its file system has extended ones."""
    try:
        os.setxattr(folder, "user.test", b"")
    except OSError:
        return False
    return True


def final_reports(stderr):
    """How many there are. A start-up that happens to be slow makes the rest a scene."""
    return len(re.findall(r"fips: (whole run|main scene) of ", stderr))


def run_on_terminal(*command, **options):
    """What a command that prints little shows on stderr, when that is a terminal."""
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as screen:
        with open(terminal, "wb") as terminal:
            assert run(*command, stderr=terminal, **options).returncode == 0
        # The kernel passes output on in its own time. Only EIO says that all of it has come.
        shown = b""
        try:
            while more := screen.read(4096):
                shown += more
        except OSError as error:
            assert error.errno == errno.EIO
    return shown.decode()


def read_report(capture):
    result = run(FIPS, "report", capture, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@dataclass
class Profiled:
    returncode: int
    stdout: str
    stderr: str
    capture: Path
    report: dict

    def rows(self, **wanted):
        return [row for row in self.report["rows"] if wanted.items() <= row.items()]

    def row(self, **wanted):
        rows = self.rows(**wanted)
        assert len(rows) == 1, (wanted, self.report["rows"])
        return rows[0]

    def total(self, row, figure):
        """A row's figure over the whole run; the report gives means per frame."""
        return row[figure] * self.report["frames"]


def profile(capture, *command, options=("--sample", "1"), status=0, **run_options):
    result = run(FIPS, "-o", capture, *options, "--", *command, **run_options)
    assert result.returncode == status, f"{result.stdout}{result.stderr}"
    return Profiled(result.returncode, result.stdout, result.stderr, capture, read_report(capture))


def preload(capture, *command, env=None, status=0, **run_options):
    """Like `profile`, through plain LD_PRELOAD instead of the launcher."""
    env = {"LD_PRELOAD": LIBFIPS, "FIPS_OUTPUT": capture, "FIPS_SAMPLE": 1, **(env or {})}
    result = run(*command, env=env, **run_options)
    assert result.returncode == status, f"{result.stdout}{result.stderr}"
    return Profiled(result.returncode, result.stdout, result.stderr, capture, read_report(capture))


def is_sanitized():
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return any(option["name"] == "b_sanitize" and option["value"] != "none" for option in options)
