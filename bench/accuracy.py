"""How far each timing method is from the truth, by `fips doctor`."""

from typing import Any

from rig import MESA_DRIVERS, Rig, heading, row, run_json


def _cell(grade: Any) -> str:
    return f"{grade['worst_points']:.1f} pt, {grade['total_percent']:+.0f}%" if grade else "none"


def accuracy(rig: Rig) -> None:
    methods = ["auto", "elapsed", "timestamp", "serial"]
    heading("Accuracy: the worst share and the total, against each part timed alone",
            "Driver", "auto picks", *methods, "auto within 3 pt and 15%")
    for name, variables in rig.drivers(*MESA_DRIVERS).items():
        found = run_json([rig.build / "fips", "doctor", "--format", "json",
                          "--frames", 6 * rig.rounds], variables)
        grades = found["methods"]
        row(name, found["auto"], *(_cell(grades[method]) for method in methods),
            "yes" if grades["auto"] and grades["auto"]["good"] else "MISSED")
