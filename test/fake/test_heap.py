"""libfips stays out of the program's heap, whose layout decides how many page faults it takes."""

import pytest

import harness
from fake.scripted import Truth, command, run_bare


@pytest.mark.skipif(harness.is_sanitized(), reason="the sanitizer has its own allocator")
def test_the_heap_is_trimmed_as_often_as_without_fips(profile, preload):
    """The serial method makes no queries, for which the driver would allocate."""
    bare = run_bare("trimmed_heap").facts["trimmed_frames"]
    assert bare > 90
    for run in (profile(*command("trimmed_heap"), options=("--method", "serial")),
                preload(*command("trimmed_heap"), env={"FIPS_METHOD": "serial"})):
        assert Truth.parse(run.stdout).facts["trimmed_frames"] == bare
