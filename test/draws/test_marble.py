"""One command finds the expensive marble among the 300 crates of a Godot 3 scene."""

import os
import re

import pytest

import harness

MARBLE_INDICES = 6 * 384 * 192


@pytest.mark.skipif(not os.environ.get("TEST_GODOT"), reason="slow; set TEST_GODOT=1")
@pytest.mark.parametrize("renderer", ["GLES3", "GLES2"])
def test_the_marble_comes_first(profile, x11, tmp_path, renderer):
    run = profile(harness.need_program("godot3"), "--path", harness.SOURCE / "test/draws/marble",
                  "--audio-driver", "Dummy", "--video-driver", renderer, options=("--by", "draw"),
                  env={**harness.DRIVERS["llvmpipe"], **x11, "HOME": tmp_path})
    first_lines = re.findall(r"per frame\n(.*)", run.stderr)
    assert f": {MARBLE_INDICES} vertices" in first_lines[-1]
