"""The report warns where the driver's queries are known to mislead."""

import pytest

from capture.synthetic import cell, frame, name, process, row
from formats.runs import report

IRIS = "Mesa Intel(R) Xe Graphics (TGL GT2)"


@pytest.mark.parametrize("renderer, method, dispatches, is_warned", [
    (IRIS, "timestamp", 1, True), (IRIS, "timestamp", 0, False), (IRIS, "serial", 1, False),
    ("AMD Radeon RX 6600", "timestamp", 1, False)])
def test_compute_work_that_queries_miss(write, renderer, method, dispatches, is_warned):
    capture = write([{**process(), "renderer": renderer}, name(1, number=1), row(1, shader=1),
                     *(frame(number, [cell(1, 2)], method=method,
                             counters={"dispatches": dispatches}) for number in range(9))])
    assert ("can miss compute work" in report(capture).stdout) == is_warned
