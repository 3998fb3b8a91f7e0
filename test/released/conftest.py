import functools

import pytest

import harness
from released.shell import Shell


@pytest.fixture
def shell(release):
    with Shell(release, harness.BUILD) as shell:
        yield shell


@pytest.fixture(scope="session")
def rerun():
    """Runs a pinned command line with this build, once for all tests that look at it."""
    @functools.cache
    def run(release, line):
        with Shell(release, harness.BUILD) as shell:
            return shell.run(line)
    return run
