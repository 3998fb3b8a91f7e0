"""How often a run with no options is right about the programs of test/conclusions."""

import subprocess
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from rig import Rig, environment, heading, row

TESTS = Path(__file__).resolve().parent.parent / "test"
RUNS = {"llvmpipe": 20, "zink": 2, "softpipe": 2, "zink-as-gpu": 2, "iris": 2, "radeonsi": 2}


def _right_runs(rig: Rig, driver: str) -> Counter[str]:
    results = rig.scratch / "conclusions.xml"
    subprocess.run(["pytest-3", "conclusions/test_live.py", f"--junitxml={results}"], cwd=TESTS,
                   check=False, stdout=subprocess.DEVNULL,
                   env=environment({"TEST_BUILD_DIR": str(rig.build), "TEST_DRIVER": driver,
                                    "TEST_RUNS": str(RUNS[driver])}))
    right: Counter[str] = Counter()
    for test in ElementTree.parse(results).iter("testcase"):
        case = test.attrib["name"].partition("[")[2].rpartition("-")[0]
        right[case] += len(test) == 0  # a failure or a skip is a child element
    return right


def conclusions(rig: Rig) -> None:
    counts = {driver: _right_runs(rig, driver) for driver in RUNS}
    heading("Default runs that conclude rightly; the target is 19 of 20 on llvmpipe", "Case",
            *(f"{driver}, of {RUNS[driver]}" for driver in counts))
    for case in counts["llvmpipe"]:
        row(case, *(right[case] for right in counts.values()))
