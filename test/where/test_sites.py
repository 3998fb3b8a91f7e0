"""--by site. The programs are optimised, and have no frame pointers."""

import json
import re
import shutil
import socket

import pytest

import harness
from where import reports

BY_SITE = (*reports.STEADY, "--by", "site")


def site(function, comment, file="lines.c"):
    return f"{function} ({reports.place_of(f'/* {comment} */', f'sites/{file}')})"


SLOW = site("draw_water", "slow")
LINES = {SLOW, site("draw_water", "before"), site("draw_inlined", "inlined"),
         site("draw_inlined", "inlined too"), site("draw_frame", "clear"),
         site("draw_frame", "immediate")}
CLASSES = {site("world::Mesh::draw", "method", "classes.cpp"),
           site("world::Mesh::operator()", "operator", "classes.cpp"),
           site("world::repeat<short>", "template", "classes.cpp")}


def sites(run):
    """Calls per frame, most expensive first."""
    return {row["name"]: row["calls"] for row in reports.regroup(run, "site").rows()
            if row["name"] != "SwapBuffers"}


def tool(name, *arguments):
    result = harness.run(harness.need_program(name), *arguments)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def copy(tmp_path, stage):
    """A copy of the program to tamper with, and a way to profile it."""
    path = tmp_path / "game"
    shutil.copy(harness.need_built("where/lines"), path)
    env = {"LD_LIBRARY_PATH": harness.BUILD / "test/where"}
    return path, lambda: stage(path, env=env, options=BY_SITE)


@pytest.mark.parametrize("program", ["lines", "lines-fixed", "lines-clang"])
def test_slow_line_is_named(stage, program):
    run = stage(program, options=BY_SITE)
    assert sites(run) == dict.fromkeys(LINES, 1)
    assert reports.table_names(run.stderr.partition("fips: part")[2])[0] == SLOW


@pytest.mark.parametrize("program", ["classes", "classes-clang"])
def test_cpp_names(stage, program):
    assert set(sites(stage(program, options=BY_SITE))) == CLASSES


def test_plugins_loaded_later_and_unloaded(stage):
    plugins = [harness.need_built(f"where/lib{name}.so") for name in ("lines", "classes")]
    run = stage("host", *plugins, options=BY_SITE)
    assert sites(run) == dict.fromkeys(LINES | CLASSES, 0.5)


def test_whole_stack_is_recorded(stage):
    """draw_water, draw_frame and main, at the least."""
    records = map(json.loads, stage("lines", options=BY_SITE).capture.read_text().splitlines())
    names = {record["id"]: record for record in records if record["type"] == "name"}

    def depth_in_program(call):
        own = names[call["number"]]["label"].endswith("/lines")
        return 1 + depth_in_program(names[call["parent"]]) if own and "parent" in call else 0
    assert max(depth_in_program(name) for name in names.values() if name["kind"] == "call") == 3


def test_separate_debug_file(copy):
    path, play = copy
    tool("objcopy", "--only-keep-debug", path, f"{path}.debug")
    tool("objcopy", "--strip-all", f"--add-gnu-debuglink={path}.debug", path)
    assert set(sites(play())) == LINES


@pytest.mark.parametrize("option, slowest", [
    ("--strip-debug", r"draw_water \(game\+0x[0-9a-f]+\)"), ("--strip-all", r"game\+0x[0-9a-f]+")])
def test_stripped_program_gives_offsets(copy, option, slowest):
    path, play = copy
    tool("objcopy", option, path)
    names = list(sites(play()))
    assert len(names) == len(LINES)
    assert re.fullmatch(slowest, names[0])

    offset = int(re.search("0x[0-9a-f]+", names[0])[0], 16)
    place = harness.run(harness.need_program("addr2line"), "-se", harness.need_built("where/lines"),
                        hex(offset - 1)).stdout.split()[0]
    assert SLOW == f"draw_water ({place})"


def test_a_report_downloads_nothing(copy, tmp_path):
    path, play = copy
    tool("strip", path)
    run = play()
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        env = {"DEBUGINFOD_URLS": f"http://127.0.0.1:{server.getsockname()[1]}",
               "DEBUGINFOD_CACHE_PATH": tmp_path / "cache", "DEBUGINFOD_TIMEOUT": 1}
        result = harness.run(harness.FIPS, "report", run.capture, "--by", "site", env=env)
        assert "game+0x" in result.stdout
        with pytest.raises(BlockingIOError):
            server.accept()


def test_rebuilt_program_gives_offsets_not_wrong_lines(copy):
    path, play = copy
    run = play()
    shutil.copy(harness.need_built("where/lines-fixed"), path)
    assert all(re.fullmatch(r"game\+0x[0-9a-f]+", name) for name in sites(run))
    assert reports.report(run, "--by", "site").stderr.count("has changed since the run") == 1
    path.unlink()
    assert len(sites(run)) == len(LINES)


def test_any_file_name_stays_text(stage):
    run = stage("odd-file", options=BY_SITE)
    assert list(sites(run)) == ["draw_frame (caf??[2J.c:7)"]
    reports.assert_fits(run.stderr)


def test_sites_share_out_untimed_frames(script):
    run = script("sites", frames=400, options=("--sample", "20", "--stacks"))
    assert run.report["timed_frames"] < 100
    rows = [row for row in reports.regroup(run, "site").rows() if row["gpu_ms"]]
    assert [row["gpu_ms"] for row in rows] == pytest.approx([9, 3 * 2])
    assert [row["calls"] for row in rows] == pytest.approx([1, 3])


def test_deep_stack_is_cut_at_its_outer_end(script):
    def stack(depth):
        run = script("deep_stack", depth=depth, options=("--sample", "1", "--stacks"))
        run.assert_all_measured()
        line, = reports.report(run, "--format", "folded").stdout.splitlines()
        return line.split(";")[:-1]
    shallow, deep = stack(9), stack(1000)
    assert shallow[0] == "main" and shallow.count("descend") == 10
    assert set(deep) == {"descend"} and 55 <= len(deep) < 64


def test_report_says_when_there_are_no_stacks(stage):
    assert "run with --stacks" in reports.report(stage("lines"), "--by", "site").stdout
