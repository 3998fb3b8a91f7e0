import pytest

pytest.register_assert_rewrite("graph.staged")
from experiments.conftest import folder, start  # noqa: E402, F401
