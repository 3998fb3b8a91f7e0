"""--by pass."""

import pytest

from fake.scripted import exactly
from where import reports

TILER = "Mali-G52"
BY_PASS = ("--by", "pass")


def passes(run):
    """By the number of calls: (label, width, height)."""
    return {round(run.total(row, "calls")): (row["label"], row["width"], row["height"])
            for row in reports.regroup(run, "pass").rows() if "framebuffer" in row}


def test_slow_pass_is_named(stage):
    run = stage("scopes", "frame", options=(*reports.STEADY, *BY_PASS))
    assert reports.table_names(run.stderr)[:2] == ["Default framebuffer  (16x16)",
                                                   "Framebuffer 1  mirror  (32x16)"]
    assert reports.regroup(run, "pass").rows()[0]["label"] == "mirror"


def test_a_pass_without_a_label_has_its_main_shaders_name(stage):
    run = stage("scopes", "unlabelled", options=(*reports.STEADY, *BY_PASS))
    assert reports.table_names(run.stderr)[0] == "Framebuffer 1  haze  (32x16)"
    by_pass = reports.regroup(run, "pass")
    assert by_pass.row(name="Framebuffer 1")["main_shader"] == "haze"
    assert by_pass.row(name="Default framebuffer")["main_shader"] is None


@pytest.mark.parametrize("env", [{}, {"force_gl_renderer": TILER}], ids=["plain", "tiler"])
def test_a_pass_is_a_draw_framebuffer_at_one_size(stage, env):
    run = stage("scopes", "passes", env=env, options=(*reports.STEADY, *BY_PASS))
    assert (run.report["renderer"] == TILER) == bool(env)
    assert passes(run) == {1 + 6: (None, 16, 16), 2: ("bloom", 64, 32), 3: (None, 8, 4),
                           4: ("bloom", 32, 16), 5: ("bloom", 32, 10), 6: ("bloom", 7, 7)}


def test_label_names_the_pass_from_then_on(stage):
    run = stage("scopes", "late_label", options=reports.STEADY)
    assert passes(run) == {1: (None, 8, 8), 2: ("late", 8, 8)}


@pytest.mark.parametrize("options", [(), BY_PASS], ids=["default", "by-pass"])
def test_tiler_gets_one_query_a_pass(script, options):
    """A query inside a pass would split it, and make it slower."""
    run = script("passes", renderer=TILER, log_frames=1, options=("--sample", "1", *options))
    assert (run.report["by"], run.report["method"]) == ("pass", "elapsed")
    times = {row["name"]: row["gpu_ms"] for row in run.rows()}
    assert times == exactly({"Framebuffer 1": 7, "Default framebuffer": 70,
                             "(no framebuffer)": None})
    assert {frame["query_calls"] for frame in run.truth.frames[2:]} == {2 * 2}  # begin and end


def test_a_method_splits_a_tilers_passes_with_a_note(script):
    run = script("passes", renderer=TILER, options=("--method", "elapsed"))
    assert run.report["by"] == "op"
    assert "only whole passes have a true time; see --by pass" in run.stderr


def test_passes_past_the_cap_share_a_row(script):
    run = reports.regroup(script("numbered_passes", passes=5000), "pass")
    assert run.row(name="Other framebuffers")["gpu_ms"] == exactly(5000 - 4096)
    assert run.report["gpu_ms"] == exactly(5000)
    assert any("too many groups, passes" in note for note in run.report["notes"])


def test_rows_past_the_cap_keep_their_shader(script):
    run = script("numbered_passes", passes=1000, programs=20)
    run.assert_all_measured()
    unplaced_ms = reports.regroup(run, "pass").row(name="(no framebuffer)")["gpu_ms"]
    assert 20000 - 16384 <= unplaced_ms <= 20000 - 16380
    assert any("too many groups, passes" in note for note in run.report["notes"])
