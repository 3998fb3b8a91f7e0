"""Every GL call is counted and clocked in a few frames."""

import json
import re
import statistics

import pytest

import gpu_rig
import harness
import live
from cpu.runs import command, named, play, rows, sentences, show, variables

pytestmark = pytest.mark.software


def test_counts_are_exact_and_repeats_are_told(tmp_path):
    calls = named(play(tmp_path, "sets_state").capture, "call")
    truths = {"glUseProgram": (100, 100), "glActiveTexture": (100, 0), "glBindTexture": (100, 100),
              "glUniform4fv": (100, 90), "glEnable": (75, 200 / 3), "glDisable": (25, 0),
              "glUniform4f": (1, 0), "glLineWidth": (100, None), "glDrawArrays": (1, None),
              "eglSwapBuffers": (1, None)}
    assert set(calls) - set(truths) == {"glFenceSync", "glFlush", "glClientWaitSync",
                                        "glDeleteSync"}, "beside those of the swap"
    for name, (count, redundant) in truths.items():
        assert calls[name]["calls"] == pytest.approx(count), name
        assert calls[name]["redundant_percent"] == pytest.approx(redundant, abs=1), name


def test_no_more_of_a_uniform_is_read_than_gl_reads(tmp_path):
    call = named(play(tmp_path, "overstates_an_array").capture, "call")["glUniform4fv"]
    assert (call["calls"], call["redundant_percent"]) == (pytest.approx(1), None)


@pytest.mark.parametrize("driver, options", [("llvmpipe", ()), ("llvmpipe", ("--sample", 1)),
                                             ("iris", ())])
def test_calls_in_immediate_mode_are_counted(tmp_path, driver, options):
    run = play(tmp_path, "draws_immediately", driver, options)
    assert named(run.capture, "call")["glVertex2f"]["calls"] == pytest.approx(30000)
    assert run.report["account"]["driver_ms"] > run.report["account"]["program_ms"]


def test_shared_wrappers_pass_every_kind_of_argument(tmp_path):
    calls = named(play(tmp_path, "passes_arguments").capture, "call")
    for name in "glClearColor", "glMapGrid2d", "glMap2f", "glVertexAttrib4dARB", "glColor3b":
        assert calls[name]["calls"] == pytest.approx(1), name


def assert_driver_has_its_share(run, points):
    account = run.report["account"]
    share = account["driver_ms"] / (account["driver_ms"] + account["program_ms"])
    assert share == pytest.approx(float(run.stdout), abs=points / 100)
    first, second = rows(run.capture, "call")[:2]
    assert (first["name"], second["name"]) == ("glGetUniformLocation", "glUniform4f")
    assert first["calls"] == pytest.approx(32000)
    assert "ms in glGetUniformLocation (32000 calls)" in sentences(run.stderr)


@pytest.mark.alone
@pytest.mark.parametrize("driver", ["llvmpipe", *gpu_rig.DRIVERS])
def test_the_driver_has_its_true_share(tmp_path, driver):
    live.judge(lambda: assert_driver_has_its_share(
        play(tmp_path, "looks_up_uniforms", driver, ["--cpu", 1009], {"mesa_glthread": "false"}),
        10))


@pytest.mark.alone
def test_clocks_alone_find_most_of_that(tmp_path):
    live.judge(lambda: assert_driver_has_its_share(
        harness.preload(tmp_path / "capture.jsonl", *command("looks_up_uniforms"),
                        env={**variables(), "FIPS_SAMPLE": ""}), 15))


@pytest.mark.alone
def test_a_stall_is_named_with_its_buffer(tmp_path):
    def check():
        run = play(tmp_path, "rewrites_a_buffer")
        finding = run.report["findings"][0]["text"]
        found = re.match(r"glBufferSubData waits for the GPU (\d+) times a frame, on (.*?):",
                         finding)
        assert found and 80 <= int(found[1]) <= 100, finding
        assert found[2] == f"buffer {run.stdout.strip()}" == rows(run.capture, "call")[0]["object"]
        assert "in no row" not in run.stderr
    live.judge(check)


def test_a_stall_on_many_buffers_names_none(tmp_path):
    run = play(tmp_path, "rewrites_a_buffer", env={"NEW_BUFFERS": 1})
    call = named(run.capture, "call")["glBufferSubData"]
    assert call["waits"] > 0 and call["object"] is None


def test_unclocked_draws_are_not_charged_more_than_the_frame_took(tmp_path):
    records = map(json.loads, play(tmp_path, "lowers_its_detail").capture.read_text().splitlines())
    frames = [it for it in records if it["type"] == "frame" and it.get("number", 0) > 52]
    # The rasteriser's threads run beside the calls, and can add as much again.
    assert statistics.median(it["gpu_ns"] / it["duration_ns"] for it in frames) < 2


@pytest.mark.alone
def test_calls_of_unknown_effect_are_not_said_to_change_nothing(tmp_path):
    def check():
        said = sentences(play(tmp_path, "draws_sprites_by_unit").stderr)
        assert re.search(r"us each\. [\w ]*glBindTextureUnit[\w ]* between them", said), said
    live.judge(check)


@pytest.mark.alone
@pytest.mark.parametrize("driver", ["llvmpipe", *gpu_rig.DRIVERS])
def test_small_draws_are_diagnosed(tmp_path, driver):
    def check():
        report = play(tmp_path, "draws_sprites", driver).report
        findings = report["findings"]
        turn = re.search(r"GPU \(([\d.]+) ms\)", report["verdict"])
        assert driver == "llvmpipe" or not turn or float(turn[1]) < 1.5 * report["gpu_ms"]
        assert any(re.fullmatch(r"2000 small draws of 2 triangles take [\d.]+ ms in the driver, "
                                r"\d+% of the frame: [\d.]+ us each. "
                                r"glBindTexture keeps them apart.", finding["text"])
                   for finding in findings), findings
    live.judge(check)


def test_why_does_not_send_small_draws_to_their_vertices(tmp_path):
    run = play(tmp_path, "draws_sprites", options=["--why", "--overhead", 200])
    assert "in the overhead of small draws" in sentences(run.stderr)
    assert "vertex work" not in run.stderr


def test_every_format_lists_the_calls(tmp_path):
    run = play(tmp_path, "sets_state", options=["--by", "call"])
    assert re.search(r" 100 +90 +glUniform4fv\n", run.stderr.rpartition("fips: ")[2])
    csv = show(run.capture, "--by", "call", "-f", "csv").splitlines()
    assert csv[0] == "name,object,pid,cpu_ms,wait_ms,calls,redundant_percent,waits"
    assert len(csv) == 1 + len(rows(run.capture, "call"))
    assert re.search(r"^glDrawArrays \d+$", show(run.capture, "--by", "call", "-f", "folded"), re.M)
