"""A row is a shader's sources, or a combination of stages. A name is no identity."""

import pytest

import harness
from support import scene
from support.scene import GREEN, RED


@pytest.mark.parametrize("case", [
    "program_objects", "two_pipelines", "one_pipeline_changing_stages", "program_over_pipeline",
    "assembly_programs", "assembly_program_disabled"])
def test_each_way_to_choose_shaders_gives_rows(unnoticed, case):
    scene.assert_played(unnoticed("programs", case))


def test_program_relinked_unchanged_keeps_its_row(unnoticed):
    scene.assert_played(unnoticed("programs", "relink_unchanged"), plays=2)


def test_same_sources_in_two_contexts_share_a_row(unnoticed):
    scene.assert_drawn(unnoticed("programs", "same_sources_in_two_contexts"), 2 * scene.FRAMES,
                       [2 * RED, GREEN, GREEN])


def test_program_relinked_from_other_sources_gets_a_new_row(unnoticed):
    scene.assert_drawn(unnoticed("programs", "relink"), 2 * scene.FRAMES, [RED, RED, 2 * GREEN])


def test_relinking_the_program_in_use_takes_effect_at_once(unnoticed):
    scene.assert_drawn(unnoticed("programs", "relink_in_use"), scene.FRAMES, [RED, GREEN, 1])


@pytest.mark.parametrize("case", ["failed_relink_in_use", "delete_in_use"])
def test_program_in_use_keeps_its_row(unnoticed, case):
    scene.assert_drawn(unnoticed("programs", case), scene.FRAMES, [RED, GREEN + 1])


@pytest.mark.software
def test_reused_name_gets_a_new_row(unnoticed):
    run = unnoticed("programs", "delete_and_reuse_name",
                    env={**harness.DRIVERS["softpipe"], "force_gl_names_reuse": "true"})
    assert run.stdout == "name reused\n"
    scene.assert_drawn(run, 2 * scene.FRAMES, [RED, RED, 2 * GREEN])
