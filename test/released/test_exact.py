"""Outputs are a release's, byte for byte.

This is no promise, only a guard for changes that should change nothing. When an output changes on
purpose, add its name to CHANGED; test_promises.py goes on checking it.
"""

from fnmatch import fnmatch

from released.pins import each_pin

# Reports have gained keys, columns and an estimator since release 1.
CHANGED = ["*.txt", "*.json", "*.csv", "*.folded", "diff.md"]


def is_exact(name, pin):
    return pin["kind"] != "shape" and not any(fnmatch(name, pattern) for pattern in CHANGED)


@each_pin("outputs", is_exact)
def test_byte_for_byte(release, name, pin, rerun):
    result = rerun(release, pin["line"])
    assert result.stdout == (release / "outputs" / name).read_text()
    assert result.stderr == pin["stderr"]
