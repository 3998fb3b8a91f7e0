"""What a run with no options concludes about real GL programs is true.

`scripts/bench conclusions` sets TEST_RUNS, and counts single runs. With TEST_RECORD=1, the runs
replace the recordings of test_recorded.py.
"""

import json
import os
import signal
import subprocess
import time

import pytest

import gpu_rig
import harness
import live

pytest.register_assert_rewrite("conclusions.verdicts")
from conclusions import verdicts  # noqa: E402

DRIVER = os.environ.get("TEST_DRIVER", "llvmpipe")
RUNS = int(os.environ.get("TEST_RUNS", 0))


def check(name, tmp_path, env, driver):
    capture = tmp_path / "capture.jsonl"
    report, truth = verdicts.profile(name, capture, env, driver)
    if os.environ.get("TEST_RECORD") and driver == "llvmpipe":
        harness.run("zstd", "-19", "-f", capture, "-o", verdicts.RECORDED / f"{name}.jsonl.zst",
                    check=True)
        (verdicts.RECORDED / f"{name}.json").write_text(json.dumps(truth) + "\n")
    verdicts.check(name, report, truth)


@pytest.mark.alone
@pytest.mark.parametrize("run", range(RUNS or 1))
@pytest.mark.parametrize("name", verdicts.CASES)
def test_conclusion(name, run, tmp_path, request):
    env = {} if DRIVER == "present" else request.getfixturevalue("x11")
    if RUNS:
        check(name, tmp_path, env, DRIVER)
    else:
        live.judge(lambda: check(name, tmp_path, env, DRIVER))


if not RUNS:
    @pytest.mark.alone
    def test_a_case_needs_no_display(tmp_path):
        live.judge(lambda: check("limiter", tmp_path, {}, "present"))

    @pytest.mark.alone
    @pytest.mark.parametrize("name, driver", [
        *((name, driver) for name in ("limiter", "gpu_spike", "loading", "one_in_four",
                                      "polls_fence", "typing")
          for driver in gpu_rig.DRIVERS),
        ("limiter", "zink-as-gpu"), ("one_in_four", "zink-as-gpu")])
    def test_on_the_hardware_path(name, driver, tmp_path, x11):
        live.judge(lambda: check(name, tmp_path, x11, driver))

    @pytest.mark.alone
    @pytest.mark.parametrize("option", ["--filmstrip=10", "--why"])
    def test_our_own_stalls_are_no_hitches(option, tmp_path, x11):
        def steady():
            report, _ = verdicts.profile("nested_groups-egl", tmp_path / "capture.jsonl", x11,
                                         options=(option,))
            # The machine's own noise may make a few.
            assert sum(hitch["repeats"] for hitch in report["hitches"]) <= 3
        live.judge(steady)

    @pytest.mark.alone
    @pytest.mark.parametrize("name", ["typing", "capped_game_thread-egl"])
    def test_without_the_launcher(name, tmp_path, x11):
        def judged():
            run = harness.preload(tmp_path / "capture.jsonl", *verdicts.command(name),
                                  env={**verdicts.environment(x11), "FIPS_SAMPLE": ""})
            verdicts.check(name, run.report, json.loads(run.stdout))
            assert run.report["verdict"][:40] in " ".join(run.stderr.split())
        live.judge(judged)

    @pytest.mark.alone
    def test_a_game_thread_that_waits_for_a_core_is_still_the_limit(tmp_path, x11):
        def judged():
            with live.half_a_core():
                report, _ = verdicts.profile("game_thread", tmp_path / "capture.jsonl", x11)
            assert (report["limit"], report["limit_thread"], report["pacing"]["kind"]) == (
                "program", "game", "none")
            assert any(note.startswith("the machine is busy") for note in report["notes"])
        live.judge(judged)

    @pytest.mark.alone
    def test_ctrl_z_stops_the_launcher_too(tmp_path, x11):
        capture = tmp_path / "capture.jsonl"
        words = [harness.FIPS, "-q", "-o", capture, *verdicts.command("capped")]
        with subprocess.Popen(list(map(str, words)), env=harness.environment(x11),
                              stdout=subprocess.DEVNULL, start_new_session=True) as run:
            while not capture.exists() or capture.read_text().count('"type":"frame"') < 20:
                assert run.poll() is None
                time.sleep(0.01)
            os.killpg(run.pid, signal.SIGSTOP)
            time.sleep(1)
            os.killpg(run.pid, signal.SIGCONT)
        report = harness.read_report(capture)
        assert report["stopped_s"] >= 0.95 and report["idle_s"] == 0

    @pytest.mark.alone
    @pytest.mark.software
    def test_vertex_work_in_the_call_is_the_draws(tmp_path, x11):
        def judged():
            report, _ = verdicts.profile("many_vertices", tmp_path / "capture.jsonl", x11)
            assert report["account"]["driver_ms"] > report["frame_ms"]["mean"] / 2
            assert report["limit"] == "gpu" and verdicts.texts(report)[0].startswith("marble takes")
        live.judge(judged)
