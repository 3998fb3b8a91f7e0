"""The launcher samples the program's functions, and joins the samples to frames."""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

import harness
import live
from cpu.runs import game, named, play, rows, sentences, show, variables

pytestmark = pytest.mark.software
SYSCTL = "sudo sysctl kernel.perf_event_paranoid=2"


def line_of(text, file="functions.c"):
    lines = Path(__file__).with_name(file).read_text().splitlines()
    return next(f"{file}:{number}" for number, line in enumerate(lines, 1) if text in line)


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    run = play(tmp_path_factory.mktemp("collector"), "collects_garbage")
    harness.need(run.report["sampling"]["state"] == "on", "perf_event_open")
    return run


@pytest.fixture(autouse=True)
def may_sample(collector):
    pass


def test_functions_have_their_times_and_lines(collector):
    functions = named(collector.capture, "function")
    assert rows(collector.capture, "function")[0]["name"] == "update_actors"
    assert functions["update_actors"]["cpu_ms"] == pytest.approx(6, rel=0.15)
    assert functions["update_actors"]["source"] == line_of("void update_actors")
    assert functions["update_actors"]["thread"] == "cpu-game"
    assert functions["collect_garbage"]["cpu_ms"] == 0
    assert functions["collect_garbage"]["total_cpu_ms"] == pytest.approx(41 * 5 / 219, rel=0.2)
    assert functions["play"]["total_cpu_ms"] > functions["update_actors"]["total_cpu_ms"]


@pytest.mark.alone
def test_a_hitch_names_the_function_that_grew(tmp_path):
    def check():
        run = play(tmp_path, "collects_garbage")
        worst = max(run.report["hitches"], key=lambda hitch: hitch["repeats"])
        assert (worst["function"], worst["repeats"]) == ("collect_garbage", 5)
        assert re.search(rf"\+4\d.\d ms in collect_garbage \({line_of('void collect_garbage')}\)",
                         sentences(run.stderr))
        assert f"ms in update_actors ({line_of('void update_actors')})" in sentences(run.stderr)
    live.judge(check)


def test_the_final_report_is_that_of_the_capture(tmp_path):
    run = play(tmp_path, "collects_garbage", options=["--by", "function", "-v", "--interval", "0"])

    def table(text):
        return re.search(r"   CPU ms total ms.*?\n  frame: ", text, re.S)[0]
    assert table(run.stderr) == table(show(run.capture, "--by", "function"))


def test_no_bytes_of_a_stack_reach_the_capture(collector):
    records = [json.loads(line) for line in collector.capture.read_text().splitlines()]
    keys = {key for record in records if record["type"] == "samples" for key in record}
    assert keys <= {"type", "stream", "until_ns", "period_ns", "first_stack", "stacks", "running",
                    "waiting", "lost"}
    assert "horse" not in collector.capture.read_text()


def test_a_late_thread_of_a_late_child_in_cpp(tmp_path):
    run = play(tmp_path, "starts_late")
    top = rows(run.capture, "function")[0]
    assert (top["name"], top["thread"]) == ("physics::World<int>::step", "game")
    assert top["cpu_ms"] == pytest.approx(8, rel=0.2)
    assert top["source"] == line_of("void step(", "physics.cpp")


def test_stripped_code_shows_its_file(tmp_path):
    stripped = tmp_path / "bare-game"
    harness.run("strip", "-o", stripped, game(), check=True)
    run = harness.profile(tmp_path / "capture.jsonl", stripped, "collects_garbage", options=(),
                          env=variables())
    top = rows(run.capture, "function")[0]
    assert (top["name"], top["source"]) == ("bare-game", None) and top["cpu_ms"] > 5


@pytest.mark.parametrize("env, name", [({"JIT_MAP": 1}, "script:find_enemy"), ({}, "JIT code")])
def test_jit_code(tmp_path, env, name):
    run = play(tmp_path, "runs_jit_code", env=env)
    Path(run.stdout.strip()).unlink(missing_ok=True)
    functions = named(run.capture, "function")
    assert rows(run.capture, "function")[0]["name"] == name
    assert functions["run_script"]["total_cpu_ms"] >= 0.9 * functions[name]["cpu_ms"] > 4


@pytest.mark.alone
def test_a_long_wait_names_the_function_that_waited(tmp_path):
    def check():
        worst = play(tmp_path, "waits_for_a_file").report["hitches"][0]
        assert (worst["cause"], worst["function"]) == ("sleep", "load_level")
    live.judge(check)


def test_lost_samples_are_counted(tmp_path):
    run = play(tmp_path, "stops_the_launcher")
    sampling = run.report["sampling"]
    assert sampling["lost"] > 0
    assert sampling["samples"] + sampling["lost"] >= 0.8 * 160 * 6 * 251 / 1000
    assert f"{sampling['lost']} of {sampling['samples'] + sampling['lost']} samples" in run.stderr
    assert "JIT code" in named(run.capture, "function"), "though it was mapped during the loss"


def test_the_rate_can_be_set(tmp_path, collector):
    quick = play(tmp_path, "collects_garbage", options=["--cpu", 1000]).report["sampling"]
    assert quick["samples"] + quick["lost"] > 3 * collector.report["sampling"]["samples"]
    run = play(tmp_path, "collects_garbage", options=["--cpu", 0])
    assert run.report["sampling"] == {"state": "off", "samples": 0, "lost": 0}
    assert "no functions were sampled" in show(run.capture, "--by", "function")
    assert "sysctl" not in run.stderr


def test_frames_that_are_not_recorded_leave_no_samples(tmp_path, collector):
    run = play(tmp_path, "collects_garbage", options=["--start", 190])
    assert 0 < run.report["sampling"]["samples"] < collector.report["sampling"]["samples"] / 2


@pytest.mark.alone
@pytest.mark.parametrize("case, has_note", [("starts_late", True), ("draws_sprites", False)])
def test_where_sampling_is_refused(tmp_path, case, has_note):
    capture = tmp_path / "capture.jsonl"

    def check():
        result = harness.run(harness.need_built("cpu/without-perf"), harness.FIPS, "-o", capture,
                             game(), case, env=variables())
        assert result.returncode == 0 and result.stderr.count(SYSCTL) == has_note, result.stderr
        report = harness.read_report(capture)
        assert report["sampling"]["state"] == "refused" and rows(capture, "call")
        assert ("game" in [thread["name"] for thread in report["threads"]]) == has_note
    live.judge(check)


def test_as_an_ordinary_user():
    if os.geteuid():
        pytest.skip("the other tests have run as one")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        for file in harness.FIPS, harness.LIBFIPS, game():
            shutil.copy(file, folder)
        result = harness.run("./fips", "./cpu-game", "collects_garbage", cwd=folder, user=65534,
                             group=65534, extra_groups=[], env={**variables(), "HOME": folder})
    is_allowed = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) <= 2
    assert ("ms in update_actors" if is_allowed else SYSCTL) in sentences(result.stderr)


def test_regions_have_wall_time_without_any_gl_call(tmp_path):
    run = play(tmp_path, "has_regions")
    groups = {"/".join(row["path"]): row["wall_ms"] for row in rows(run.capture, "group")}
    assert groups.pop("") is None
    assert set(groups) == {"update", "update/think", "simulate"}
    assert groups["update/think"] >= 2 and groups["simulate"] >= 8 * 118 / 120
    assert groups["update/think"] + groups["simulate"] <= groups["update"]
    assert groups["update"] <= run.report["frame_ms"]["mean"] * 1.01
    assert re.search(r"\d\.\d+ +think ", show(run.capture, "--by", "group"))


@pytest.mark.alone
def test_a_finding_names_its_threads_region(tmp_path):
    def check():
        place = line_of('BEGIN("simulate")')
        assert f"Region simulate ({place}) takes" in sentences(play(tmp_path, "has_regions").stderr)
    live.judge(check)


@pytest.mark.alone
def test_a_region_that_sleeps_or_is_anothers_explains_nothing(tmp_path):
    def check():
        first = play(tmp_path, "has_other_regions").report["findings"][0]["text"]
        assert "own code" in first and "update_and_doze" in first and "Region" not in first
    live.judge(check)


def test_folded_stacks_add_up_to_the_rows(collector):
    lines = show(collector.capture, "--by", "function", "-f", "folded").splitlines()
    stacks = {stack: int(us) for stack, _, us in (line.rpartition(" ") for line in lines)}
    assert any(re.fullmatch(r"cpu-game;.*;play;.*collect_garbage;mark_objects", stack)
               for stack in stacks)
    own_ms = sum(row["cpu_ms"] for row in rows(collector.capture, "function"))
    assert sum(stacks.values()) == pytest.approx(1000 * own_ms * 219, rel=0.001)
    one_frame = show(collector.capture, "--by", "function", "-f", "folded", "--start", 39,
                     "--end", 40)
    assert "sweep_objects" in one_frame


def test_the_trace_has_samples_within_their_frames(collector):
    events = json.loads(show(collector.capture, "-f", "trace"))["traceEvents"]
    hitches = [event for event in events
               if re.fullmatch(r"Frame (39|79|119|159|199)", event["name"])]
    begins = [event["ts"] for event in events if event["name"] == "collect_garbage"]
    assert len(begins) >= len(hitches) == 5
    assert all(any(0 <= ts - frame["ts"] <= frame["dur"] for frame in hitches) for ts in begins)
    phases = [event["ph"] for event in events]
    assert phases.count("B") == phases.count("E")


def test_diff_compares_functions(tmp_path, collector):
    fixed = play(tmp_path, "collects_garbage", env={"ACTORS_MS": 2})
    result = harness.run(harness.FIPS, "diff", collector.capture, fixed.capture, "-f", "json",
                         "--by", "function")
    top, *others = json.loads(result.stdout)["rows"]
    assert (top["name"], top["verdict"]) == ("update_actors", "faster")
    assert top["low_percent"] < -200 / 3 < top["high_percent"]
    assert not [row for row in others if row["verdict"] in ("slower", "faster")]
    assert re.search(r"faster +CPU: update_actors",
                     harness.run(harness.FIPS, "diff", collector.capture, fixed.capture).stdout)
