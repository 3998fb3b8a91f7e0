"""Each test has a folder of sockets to itself, so that it only ever meets its own runs."""

import shutil
import tempfile
from pathlib import Path

import pytest

from control.live import Desk


@pytest.fixture
def desk():
    # Python cannot connect to a path as long as tmp_path may be.
    desk = Desk(Path(tempfile.mkdtemp(prefix="fips-")))
    yield desk
    desk.close()
    shutil.rmtree(desk.home, ignore_errors=True)
