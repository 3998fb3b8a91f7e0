"""fips shares a process with others that pose as GL: every call reaches each of them once."""

import pytest

import harness
from support import scene

SAW_EVERYTHING = f"{scene.FRAMES * scene.DRAWS} draws, {scene.FRAMES} swaps\n"
LOOKUP_TIMES = pytest.mark.parametrize("env", [{}, {"LAYER_LOOKS_EARLY": 1}], ids=["late", "early"])


def library(name):
    return harness.need_built(f"hazards/libraries/lib{name}.so")


def assert_one_layer_measured(run):
    assert run.stdout == "layer: " + SAW_EVERYTHING
    # The layer doubles each draw. Either side of it is a true account; their sum is not.
    factor = run.report["counters"]["draw_calls"] // (scene.FRAMES * scene.DRAWS)
    assert factor in (1, 2)
    scene.assert_drawn(run, scene.FRAMES, [factor * scene.RED, factor * scene.GREEN])


@LOOKUP_TIMES
@pytest.mark.parametrize("case", ["through_dlsym", "through_proc_address"])
def test_loaded_gl_on_gl_layer(unnoticed, case, env):
    assert_one_layer_measured(unnoticed("layered", case, library("layer"), env=env))


@LOOKUP_TIMES
def test_linked_gl_on_gl_layer(unnoticed, env):
    assert_one_layer_measured(unnoticed("play-on-layer", env=env))


@pytest.mark.parametrize("order", ["fips-first", "fips-last", "launcher"])
@pytest.mark.parametrize("overlay, program", [
    ("overlay", "play"), ("overlay-dlsym", "play"), ("overlay-dlsym", "play-loaded")])
def test_another_interposer(unnoticed, overlay, program, order):
    run = unnoticed(program, **{
        "fips-first": {"preloads": [harness.LIBFIPS, library(overlay)]},
        "fips-last": {"preloads": [library(overlay), harness.LIBFIPS]},
        "launcher": {"env": {"LD_PRELOAD": library(overlay)}},
    }[order])
    assert run.stdout == "overlay: " + SAW_EVERYTHING
    scene.assert_played(run)
