import pytest

pytest.register_assert_rewrite("where.reports", "where.steps")
import harness  # noqa: E402
from fake import scripted  # noqa: E402
from where import reports  # noqa: E402


@pytest.fixture
def stage(profile):
    """Profiles a program of this folder, or one at an absolute path, on llvmpipe."""
    def run(program, *arguments, env=None, **options):
        path = harness.need_built(f"where/{program}") if isinstance(program, str) else program
        return profile(path, *arguments, env={**reports.ENVIRONMENT, **(env or {})}, **options)
    return run


@pytest.fixture
def script(tmp_path):
    """Profiles a scenario of the fake driver."""
    def run(scenario, **settings):
        return scripted.run_profiled(tmp_path / "capture.jsonl", scenario, **settings)
    return run
