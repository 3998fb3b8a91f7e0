"""Measures fips's accuracy and cost on the GL driver that is present, and prints Markdown."""

import argparse
import tempfile
from pathlib import Path

import accuracy
import conclusions
import diff
import experiments
import footprint
import launcher
import overhead
import per_call
import simulated
from rig import Rig

SECTIONS = {section.__name__: section for section in (
    accuracy.accuracy, conclusions.conclusions, per_call.calls, footprint.footprint, overhead.cpu,
    overhead.glmark2, overhead.rate, overhead.honesty, overhead.growth, overhead.draws,
    simulated.simulated, launcher.launcher, experiments.experiments, diff.diff)}
ON_REQUEST = {"instructions": per_call.instructions}


def main() -> None:
    known = SECTIONS | ON_REQUEST
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of: {', '.join(known)}")
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=7, help="pairs of runs per figure (7)")
    parser.add_argument("--seconds", type=float, default=8, help="length of a pair of runs (8)")
    parser.add_argument("--alone", action="store_true",
                        help="leave out other drivers and other profilers")
    options = parser.parse_args()
    if unknown := set(options.sections) - known.keys():
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        rig = Rig(options.build.resolve(), Path(scratch), options.rounds, options.seconds,
                  options.alone)
        print(f"Renderer: {rig.renderer()}")
        for name in options.sections or SECTIONS:
            known[name](rig)


if __name__ == "__main__":
    main()
