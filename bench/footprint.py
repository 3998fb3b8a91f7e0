"""What fips adds to a process's start-up and to its memory."""

import json
import os
import time
from statistics import median

from rig import Environment, Rig, against, environment, heading, row, run


def _start_ms(variables: Environment) -> float:
    start = time.perf_counter()
    os.waitpid(os.posix_spawn("/bin/true", ["true"], variables), 0)
    return 1000 * (time.perf_counter() - start)


def _resident_mb(rig: Rig, prefix: list[str], variables: Environment) -> float:
    output = run([*prefix, rig.build / "bench/draws", 500, 200, 1], variables, "1.5\n")
    return float(json.loads(output.splitlines()[-1])["resident_kib"]) * 1024 / 1e6


def footprint(rig: Rig) -> None:
    heading("Footprint", "Measure", "Added", "Target")
    bare, preloaded = environment(), environment(rig.preload)
    added_ms = median(_start_ms(preloaded) - _start_ms(bare) for _ in range(500))
    row("Start-up of a process without GL", f"{added_ms:.2f} ms", against(added_ms, 0.5))

    # llvmpipe keeps a pool of whole binned frames, whose size follows when it is drained.
    drivers: dict[str, Environment] = {"": {}}
    if rig.is_software():
        drivers[", the driver drawing nothing"] = {"GALLIUM_NOOP": "1"}
    for title, variables in drivers.items():
        _resident_mb(rig, [], variables)  # fills the driver's shader cache
        added_mb = median(_resident_mb(rig, rig.fips.prefix, variables)
                          - _resident_mb(rig, [], variables) for _ in range(3))
        row(f"Resident memory, 200 programs{title}", f"{added_mb:.1f} MB", against(added_mb, 4))
