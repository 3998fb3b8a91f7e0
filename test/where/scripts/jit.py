"""jit.py STAGE_LIBRARY MAP: draws from generated x86-64 code, and lists it as a JIT compiler does.

MAP is "whole", or "link" for a symbolic link in its place.
"""

import ctypes
import mmap
import os
import sys
from pathlib import Path

stage = ctypes.CDLL(sys.argv[1])
draw = ctypes.CDLL("libGL.so.1").glDrawArrays
# push %rax; call *%rcx; pop %rax; ret
CODE = bytes([0x50, 0xff, 0xd1, 0x58, 0xc3])
page = mmap.mmap(-1, 4096, prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC)
page.write(CODE * 4)
start = ctypes.addressof(ctypes.c_char.from_buffer(page))


def call(index, function, times):
    entry = ctypes.CFUNCTYPE(None, *[ctypes.c_int] * 3, ctypes.c_void_p)(start + index * len(CODE))
    for _ in range(times):
        entry(4, 0, 3, ctypes.cast(function, ctypes.c_void_p))


def line(index, name):
    return f"{start + index * len(CODE):x} {len(CODE):x} {name}"


path = Path(f"/tmp/perf-{os.getpid()}.map")
try:
    if sys.argv[2] == "link":
        path.symlink_to(Path("elsewhere.map").absolute())
    stage.stage_open_loaded()
    with path.open("w", buffering=1) as listing:
        print("junk", "", "f" * 10000, line(0, "freed"), line(0, "draw_sky\x1b[2J\r"), sep="\n",
              file=listing)
        call(0, draw, 1)
        print(line(1, "JS:*water " + "w" * 5000), line(2, "py::rocks"), sep="\n", file=listing)
        call(1, draw, 2)
        call(2, ctypes.CFUNCTYPE(None)(lambda: draw(4, 0, 3)), 3)
        call(3, draw, 4)
    stage.stage_swap()
finally:
    path.unlink()
