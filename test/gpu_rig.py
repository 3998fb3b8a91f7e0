#!/usr/bin/env python3
"""Runs programs on Mesa's hardware drivers over a simulated GPU. See docs/internals/test-rig.md.

As a command: test/gpu_rig.py [OPTION...] -- PROGRAM [ARGUMENT...]
It needs no pytest, so that the benchmarks can use it too.
"""

import argparse
import dataclasses
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

DRIVERS = ["iris", "radeonsi"]
WAITS = ["first-use", "swap", "after-flush"]
BUILD = Path(os.environ.get("TEST_BUILD_DIR", Path(__file__).parent.parent / "build")).resolve()
LIBRARY = "test/rig/swrast_dri.so"
GAME = "test/rig/rig-game"

# libglvnd must choose Mesa, and Mesa its software driver, whose place the rig takes.
LOAD_THE_RIG = {"LIBGL_ALWAYS_SOFTWARE": "1", "GBM_ALWAYS_SOFTWARE": "1",
                "__GLX_VENDOR_LIBRARY_NAME": "mesa"}
LOAD_THE_RIG.update(("__EGL_VENDOR_LIBRARY_FILENAMES", str(path))
                    for path in Path("/usr/share/glvnd/egl_vendor.d").glob("*mesa.json"))


@dataclasses.dataclass(frozen=True)
class Rig:
    """A driver, a GPU and a display. The costs are inputs, and were not measured on any GPU."""

    driver: str = "iris"
    glthread: bool = False
    hz: float = 0  # 0 turns vsync off.
    wait: str = "first-use"  # Where the vsync wait falls: one of WAITS.
    draw_us: float = 0  # GPU time of each draw or dispatch,
    instance_us: float = 1  # and of each instance or work group in it.
    timestamp_us: float = 0.2
    submit_gpu_us: float = 10
    submit_cpu_us: float = 0
    uptime_s: float = 1  # What the GPU's clock reads at the start.
    poll_blocks: bool = False  # Asking whether a query is done waits for it.
    clock_drains: bool = False  # Reading GL_TIMESTAMP waits for all earlier work.

    def environment(self, ledger: Path | None = None, build: Path = BUILD) -> dict[str, str]:
        """Each process that uses the GPU appends its ledger to the file `ledger` at exit."""
        settings: dict[str, Any] = {**dataclasses.asdict(self), "ledger": ledger or ""}
        library = (build / LIBRARY).resolve()
        return {
            **LOAD_THE_RIG,
            "LIBGL_DRIVERS_PATH": str(library.parent),
            "LD_PRELOAD": str(library),
            "mesa_glthread": str(settings.pop("glthread")).lower(),
            "MESA_DEBUG": "silent",  # Or Mesa would announce that option.
            **{f"RIG_{name.upper()}": str(int(value) if isinstance(value, bool) else value)
               for name, value in settings.items()},
        }


def usual(driver: str, **settings: Any) -> Rig:
    """With glthread as users of a recent Mesa have it: on for radeonsi, and off for iris."""
    return Rig(driver, glthread=driver == "radeonsi", **settings)


def what_is_missing(build: Path = BUILD) -> str | None:
    """None if the rig was built."""
    if (build / LIBRARY).exists() and (build / GAME).exists():
        return None
    found = subprocess.run(["pkg-config", "--modversion", "dri"], capture_output=True, text=True)
    return (f"the simulated GPU in {build}, which is built only on x86-64, with "
            "scripts/packages/rig.txt and Mesa 22.3; "
            f"this machine has the headers of {found.stdout.strip() or 'no Mesa'}")


def game(build: Path = BUILD, **options: int) -> list[str]:
    """The game's command: game(draw_us=5, get_error=True) gives --draw-us 5 --get-error."""
    words = [str(build / GAME)]
    for name, value in options.items():
        if value is not False:
            words += ["--" + name.replace("_", "-")] + ([] if value is True else [str(value)])
    return words


def truth(stdout: str) -> Any:
    """What the game printed."""
    return json.loads(stdout.splitlines()[-1])


def read_ledgers(path: Path) -> list[Any]:
    """One for each process that used the GPU and exited normally."""
    return [json.loads(line) for line in path.read_text().splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for field in dataclasses.fields(Rig):
        option = "--" + field.name.replace("_", "-")
        if field.type is bool:
            parser.add_argument(option, action="store_true")
        else:
            parser.add_argument(option, type=field.type, default=field.default,
                                help="default: %(default)s")
    parser.add_argument("--ledger", type=Path, help="append each process's ledger to this file")
    parser.add_argument("command", nargs="+")
    options = vars(parser.parse_args())
    command, ledger = options.pop("command"), options.pop("ledger")
    if missing := what_is_missing():
        sys.exit(f"needs {missing}")
    os.execvpe(command[0], command, {**os.environ, **Rig(**options).environment(ledger)})


if __name__ == "__main__":
    main()
