"""The fuzzer's seeds and findings, through its target and the checks in it."""

from pathlib import Path

import pytest

from harness import need_built, run

INPUTS = sorted((Path(__file__).parent / "inputs").iterdir())


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.name)
def test_input(path, tmp_path):
    # The target picks its view by the input's length.
    padded = [tmp_path / str(padding) for padding in range(4)]
    for padding, copy in enumerate(padded):
        copy.write_bytes(b"\n" * padding + path.read_bytes())
    result = run(need_built("fuzz/replay"), *padded)
    assert result.returncode == 0, result.stderr
