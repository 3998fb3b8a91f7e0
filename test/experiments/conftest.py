import shutil
import tempfile
from pathlib import Path

import pytest

from experiments.directed import Director
from experiments.runs import Running


@pytest.fixture
def folder():
    """A short path, since it holds sockets."""
    path = Path(tempfile.mkdtemp(prefix="fips-"))
    yield path
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def start(folder):
    runs = []

    def start(*arguments, **keywords):
        runs.append(Running(folder, *arguments, **keywords))
        return runs[-1]
    yield start
    for run in runs:
        if run.process.returncode is None:
            run.process.communicate(timeout=120)


@pytest.fixture
def director(folder, start):
    return Director(folder, start)
