"""Runs a program bare and under fips, with default options and with every frame timed."""

import os
import subprocess

import pytest

import gpu_rig
import harness

# A deadlock is a likely way to fail here, and should not hold up the other tests for long.
TIMEOUT_S = 60
BARE_TIMEOUT_S = 15 if harness.ANY_DRIVER else TIMEOUT_S

# Parts of the names of tests that cannot run on the simulated GPU.
NOT_ON_THE_RIG = {
    "needs pixels": ["occlusion", "pixels"],
    "closes the driver's own device": ["take_over_while_drawing", "take_over_stderr_too"],
    "needs LD_PRELOAD to itself": ["32_bit_helper", "address_sanitizer", "dropped_preload",
                                   "preloads_stay"],
}
# Mesa's exit handler joins and stops its threads, of which radeonsi needs one to submit anything.
NOT_ON_RADEONSI = {
    "crashes without fips too": ["forked_child"],
    "hangs without fips too": ["during_exit"],
}

collect_ignore = ["test_on_the_rig.py"] if os.environ.get("TEST_DRIVER") else []


def pytest_generate_tests(metafunc):
    """On a software renderer "default" is serial, so with timestamps both kinds of timer run. A
    module whose hazards depend on our GL calls sets EVERY_METHOD."""
    if "method" in metafunc.fixturenames:
        methods = harness.METHODS if hasattr(metafunc.module, "EVERY_METHOD") else ["timestamp"]
        metafunc.parametrize("method", ["default", *methods])


@pytest.fixture
def rig_driver():
    """The driver to run over the simulated GPU, if any. test_on_the_rig.py has its own."""
    driver = os.environ.get("TEST_DRIVER")
    return driver if driver in gpu_rig.DRIVERS else None


@pytest.fixture(autouse=True)
def on_the_rig(rig_driver, request, monkeypatch):
    """Puts the simulated GPU under every program that the test starts."""
    if not rig_driver:
        return
    harness.need_rig()
    excluded = {**NOT_ON_THE_RIG, **(NOT_ON_RADEONSI if rig_driver == "radeonsi" else {})}
    for reason, names in excluded.items():
        if any(name in request.node.name for name in names):
            pytest.skip(reason)
    rig = gpu_rig.usual(rig_driver).environment()
    plain_environment = harness.environment

    def environment(extra=None):
        if "GALLIUM_DRIVER" in (extra or {}):
            pytest.skip("is about a software renderer")
        env = plain_environment({**rig, "LD_PRELOAD": "", **(extra or {})})
        return {**env, "LD_PRELOAD": f"{env['LD_PRELOAD']}:{rig['LD_PRELOAD']}".lstrip(":")}
    monkeypatch.setattr(harness, "environment", environment)


@pytest.fixture
def options(method):
    return [] if method == "default" else ["--sample", "1", "--method", method]


@pytest.fixture
def settings(method):
    """The same as `options`, for the environment. They override the harness's `--sample 1`."""
    if method == "default":
        return {"FIPS_SAMPLE": ""}
    return {"FIPS_SAMPLE": 1, "FIPS_METHOD": method}


@pytest.fixture(scope="session")
def bare():
    """Runs a command without fips, once however many methods ask."""
    results = {}

    def run(*command, env=None):
        key = repr((command, env, harness.environment().get("RIG_DRIVER")))
        if key not in results:
            try:
                results[key] = harness.run(*command, env=env, timeout=BARE_TIMEOUT_S)
            except subprocess.TimeoutExpired:
                results[key] = subprocess.CompletedProcess(command, None, "", "it hangs")
        return results[key]
    return run


@pytest.fixture
def unnoticed(bare, profile, preload, settings, options):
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
        harness.need_success(expected, status)

        if preloads:
            env = {**env, "LD_PRELOAD": ":".join(map(str, preloads)), **settings}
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
