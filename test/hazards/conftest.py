"""Runs a program bare and under fips, once for each timing method."""

import pytest

import harness

# A deadlock is a likely way to fail here, and should not hold up the other tests for long.
TIMEOUT_S = 60


@pytest.fixture(params=harness.METHODS)
def method(request):
    return request.param


@pytest.fixture
def options(method):
    return ["--sample", "1", "--method", method]


@pytest.fixture(scope="session")
def bare():
    """Runs a command without fips, once however many methods ask."""
    results = {}

    def run(*command, env=None):
        key = repr((command, env))
        if key not in results:
            results[key] = harness.run(*command, env=env, timeout=TIMEOUT_S)
        return results[key]
    return run


@pytest.fixture
def unnoticed(bare, profile, preload, method, options):
    """Profiles a program of this folder, which must end and print just as it does bare.

    `preloads` is an LD_PRELOAD list, with libfips.so in it, to use instead of the launcher.
    """
    def run(name, *arguments, env=None, status=0, preloads=None):
        command = [harness.need_built(f"hazards/{name}"), *arguments]
        env = bare_env = env or {}
        if preloads:
            others = [str(library) for library in preloads if library != harness.LIBFIPS]
            bare_env = {**env, "LD_PRELOAD": ":".join(others)}
        expected = bare(*command, env=bare_env)
        assert expected.returncode == status, "fails without fips: " + expected.stderr

        if preloads:
            env = {**env, "LD_PRELOAD": ":".join(map(str, preloads)), "FIPS_METHOD": method}
            result = preload(*command, env=env, status=status, timeout=TIMEOUT_S)
        else:
            result = profile(*command, env=env, status=status, timeout=TIMEOUT_S, options=options)
        assert result.stdout == expected.stdout
        return result
    return run


@pytest.fixture(params=[None, [harness.LIBFIPS]], ids=["launcher", "preload"])
def preloads(request):
    """Both ways to start fips, for hazards that depend on who opens files and prints reports."""
    return request.param
