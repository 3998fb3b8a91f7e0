"""What the benchmark's sections share: the build, the profilers, and the printing of tables."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Environment = dict[str, str]

MESA_DRIVERS: dict[str, Environment] = {
    name: {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": name}
    for name in ("llvmpipe", "softpipe", "zink")}


@dataclass(frozen=True)
class Profiler:
    name: str
    prefix: list[str] = field(default_factory=list)
    environment: Environment = field(default_factory=dict)


BARE = Profiler("bare")


@dataclass(frozen=True)
class Rig:
    build: Path
    scratch: Path
    rounds: int
    seconds: float
    alone: bool = False  # no other driver than the present one, and no other profiler

    @property
    def fips(self) -> Profiler:
        return Profiler("fips", [str(self.build / "fips")])

    @property
    def preload(self) -> Environment:
        return {"LD_PRELOAD": str(self.build / "libfips.so")}

    def peers(self) -> list[Profiler]:
        trace = str(self.scratch / "peer.trace")
        peers = [Profiler("apitrace", ["apitrace", "trace", "--api", "egl", "-o", trace]),
                 Profiler("MangoHud", ["mangohud", "--dlsym"])]
        return [peer for peer in peers if not self.alone and shutil.which(peer.prefix[0])]

    def renderer(self) -> str:
        output = run([self.build / "bench/draws", 1, 1, 1])
        return output.splitlines()[0].removeprefix("ready ")

    def is_software(self) -> bool:
        return any(name in self.renderer() for name in ("llvmpipe", "softpipe"))

    def drivers(self, *software: str) -> dict[str, Environment]:
        """The present one, or these of Mesa's where there is no GPU."""
        if self.alone or not self.is_software():
            return {self.renderer(): {}}
        return {name: MESA_DRIVERS[name] for name in software}


def environment(extra: Environment | None = None) -> Environment:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("FIPS_")}
    return {**kept, **(extra or {})}


def run(command: list[object], extra: Environment | None = None, stdin: str = "") -> str:
    return subprocess.run([str(word) for word in command], env=environment(extra), text=True,
                          input=stdin, capture_output=True, check=True).stdout


def run_json(command: list[object], extra: Environment | None = None) -> Any:
    return json.loads(run(command, extra))


def heading(title: str, *columns: str) -> None:
    """Markdown, so that the output can go straight into the manual."""
    print(f"\n## {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|", flush=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def against(value: float, target: float | None) -> str:
    if target is None:
        return ""
    return f"≤ {target:g}" + ("" if value <= target else " MISSED")
