"""Queries belong to a context, programs to a share group, and a context to one thread at a time."""

import pytest

import harness
from support import scene

EVERY_METHOD = True

# Of windows that take turns, one has the frames. The other's first swap ends one too, and a
# change of the lead may gain or lose one.
IN_TURNS = range(scene.FRAMES, scene.FRAMES + 4)
# Racing windows have no one true count. Each one's first swap ends a frame, but the window that
# then has the frames may be at its last swap, and the others too short-lived to take over.
IN_THREE_THREADS = range(3, 3 * scene.FRAMES + 1)

# What each case plays. A copy is a separate pair of programs, with rows of its own.
CASES = {
    "unrelated_contexts": {"copies": 2, "frames": IN_TURNS},
    "shared_contexts": {"plays": 2, "frames": IN_TURNS},
    "share_group_outlives_first_context": {"plays": 2},
    "concurrent_threads": {"copies": 3, "frames": IN_THREE_THREADS},
    "move_between_threads": {"plays": 2},
    "thread_ends_while_bound": {"copies": 2},
    "rebind_same_context": {},
    "call_without_context": {},
    "failed_unbind": {},
    "failed_bind_of_destroyed_context": {},
    "recreate_contexts": {"copies": 3},
}
EGL_ONLY_CASES = {
    "release_thread": {"plays": 2},
    "terminate_and_start_again": {"copies": 3},
    "errors_reach_the_program": {"plays": 2},
}


@pytest.mark.parametrize("case", CASES)
def test_egl(unnoticed, case):
    scene.assert_played(unnoticed("contexts", case), **CASES[case])


@pytest.mark.parametrize("case", CASES)
def test_glx(unnoticed, x11, case):
    scene.assert_played(unnoticed("contexts-glx", case, env=x11), **CASES[case])


@pytest.mark.parametrize("case", EGL_ONLY_CASES)
def test_egl_teardown(unnoticed, case):
    scene.assert_played(unnoticed("egl_teardown", case), **EGL_ONLY_CASES[case])


def test_context_is_current_in_another_thread(unnoticed):
    scene.assert_played(unnoticed("contexts", "failed_bind_of_busy_context"))


@pytest.mark.parametrize("program", ["contexts",
                                     pytest.param("contexts-glx", marks=pytest.mark.software)])
def test_context_destroyed_while_current_is_still_measured(unnoticed, request, program):
    env = request.getfixturevalue("x11") if "glx" in program else {}
    scene.assert_drawn(unnoticed(program, "destroy_current_context", env=env), scene.FRAMES,
                       [scene.RED + scene.RED_DRAWS, scene.GREEN + scene.GREEN_DRAWS])


@pytest.mark.parametrize("threaded", ["true", "false"])
def test_threaded_driver(unnoticed, x11, threaded):
    # A hardware driver has a thread of its own too, unless that is turned off.
    run = unnoticed("contexts-glx", "shared_contexts_telling_of_glthread",
                    env={**x11, "mesa_glthread": threaded, "GALLIUM_THREAD": "0"})
    harness.need(threaded == "false" or "glthread" in run.stdout, "a driver with glthread")
    scene.assert_played(run, **CASES["shared_contexts"])
    for text in run.stderr, str(run.report["notes"]):
        assert ("threaded driver: CPU ms" in text) == (threaded == "true")
