"""regions.py STAGE_LIBRARY [end-frames]: uses every part of the Python helper."""

import ctypes
import inspect
import sys

import fips

stage = ctypes.CDLL(sys.argv[1])


class Level:
    @fips.region  # bare
    def draw(self, times):
        """Its docstring."""
        for _ in range(times):
            stage.stage_draw()
        return times


@fips.region("failing")
def fail():
    stage.stage_draw()
    raise KeyError("passed on")


@fips.region("lazy")
def lazy():
    yield


assert inspect.isgeneratorfunction(lazy) and Level.draw.__doc__ == "Its docstring."
with fips.region("before any context"):
    pass
stage.stage_open_loaded()
for _ in range(4):
    with fips.region("outer"):
        assert Level().draw(times=2) == 2
        try:
            fail()
        except KeyError:
            with fips.region("caf\xe9"):
                stage.stage_draw()
    for _ in range(2 * len(sys.argv[2:])):
        fips.frame_end()
    stage.stage_swap()
print(fips.is_active)
