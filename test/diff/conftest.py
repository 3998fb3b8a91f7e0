import pytest

from diff.runs import Differ


@pytest.fixture
def diff(tmp_path):
    return Differ(tmp_path)
