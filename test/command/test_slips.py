"""A slip of the hand costs no file, and gets the likely mistake named."""

import os
import shlex

import pytest

import harness
from capture.synthetic import HEADER, small_run, text
from fake import scripted
from harness import FIPS, read_report, run

GAME = scripted.command("plain", frames=20)
CAPTURE = text([HEADER, *small_run()])
WRITERS = {
    "-o": lambda path: ([FIPS, "-q", "-o", path, *GAME], {}),
    "--monitor": lambda path: ([FIPS, "-q", "-p", 5, "--monitor", path, *GAME], {}),
    "FIPS_OUTPUT": lambda path: (GAME, {"LD_PRELOAD": harness.LIBFIPS, "FIPS_OUTPUT": path}),
    "FIPS_MONITOR": lambda path: (GAME, {"LD_PRELOAD": harness.LIBFIPS, "FIPS_MONITOR": path,
                                         "FIPS_PERIOD": 5}),
    "report": lambda path: ([FIPS, "report", "../input", "-o", path], {}),
    "diff": lambda path: ([FIPS, "diff", "../input", "../input", "-o", path], {}),
}
each_writer = pytest.mark.parametrize("writer", WRITERS)
each_run = pytest.mark.parametrize("writer", list(WRITERS)[:4])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "input").write_text(CAPTURE)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def write(writer, path):
    command, env = WRITERS[writer](path)
    return run(*command, env=env)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


@each_writer
def test_what_was_there_is_kept(folder, writer):
    (folder / "notes.txt").write_text("precious")
    (folder / "notes.txt").chmod(0o600)
    os.link(folder / "notes.txt", folder / "twin")
    assert write(writer, "notes.txt").returncode == 0
    found = contents(folder)
    assert found.pop("notes.txt") not in ("", "precious")
    assert found == {"notes.txt.old": "precious", "twin": "precious"}
    assert (folder / "notes.txt").stat().st_mode & 0o777 == 0o600


@each_writer
def test_a_symbolic_link_is_followed(folder, writer):
    (folder / "real").write_text("precious")
    (folder / "link").symlink_to("real")
    write(writer, "link")
    assert (folder / "link").is_symlink() and contents(folder)["real.old"] == "precious"
    assert contents(folder)["real"] not in ("", "precious")


@each_run
def test_a_repeated_slip_replaces_only_what_fips_wrote(folder, writer):
    (folder / "notes").write_text("precious")
    (folder / "notes.old").write_text("older")
    for _ in range(4):
        before = contents(folder)["notes"]
        write(writer, "notes")
    found = contents(folder)
    assert found.pop("notes") != before
    assert found == {"notes.old": before, "notes.old.1": "older", "notes.old.2": "precious"}


def test_a_report_replaces_no_capture_even_as_old(folder):
    (folder / "run").write_text(CAPTURE)
    for _ in range(4):
        write("report", "run")
    assert len(contents(folder)) == 3 and contents(folder)["run.old.1"] == CAPTURE


@each_writer
@pytest.mark.parametrize("path, cause", [("run.sh", "executable"), ("link.jsonl", "executable"),
                                         ("sub", "directory"), ("blocked", "a directory has")])
def test_refusals(folder, writer, path, cause):
    (folder / "run.sh").write_text("exit 0\n")
    (folder / "run.sh").chmod(0o755)
    (folder / "link.jsonl").symlink_to("run.sh")
    (folder / "sub").mkdir()
    (folder / "blocked").write_text("precious")
    (folder / "blocked.old").mkdir()
    before = contents(folder)
    result = write(writer, path)
    assert result.returncode == {"-": 125, "F": 0}.get(writer[0], 2)
    assert result.stderr.count("cannot write") == 1 and cause in result.stderr
    assert contents(folder) == before


def test_a_forgotten_file_name_is_named_before_the_missing_program(folder):
    (folder / "run.sh").touch(0o755)
    result = run(FIPS, "--monitor", "./run.sh", "level-1")
    assert result.returncode == 125 and "--monitor takes the name of a file" in result.stderr


@pytest.mark.parametrize("writer, name", [("-o", "run"), ("report", "run.html")])
def test_where_every_file_is_executable(folder, writer, name):
    write(writer, name)
    (folder / name).chmod(0o777)
    assert write(writer, name).returncode == 0


@each_writer
def test_devices_and_empty_files_are_just_written(folder, writer):
    (folder / "empty").touch()
    (folder / "null").symlink_to(os.devnull)
    for path in "empty", "null":
        result = write(writer, path)
        assert result.returncode == 0 and "cannot" not in result.stderr
    assert sorted(os.listdir(folder)) == ["empty", "null"] and not os.path.exists("/dev/null.old")


def test_a_report_may_go_to_a_fifo(folder):
    os.mkfifo("fifo")
    with open(os.open("fifo", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert write("report", "fifo").returncode == 0 and "whole run" in reader.read()


@pytest.mark.parametrize("name", ["run.jsonl", "run.jsonl.zst"])
@pytest.mark.parametrize("script", ["#!/nonexistent\n", "#!/bin/sh\nexit 1\n"])
def test_failed_starts_never_push_out_the_last_capture(folder, name, script):
    (folder / name).write_text(CAPTURE)
    (folder / "game").write_text(script)
    (folder / "game").chmod(0o755)
    said = [run(FIPS, "-o", name, "./game").stderr for _ in range(2)]
    assert f"kept as {folder / name}.old" in said[0]
    write("-o", name)
    assert CAPTURE == (folder / f"{name}.old").read_text()


def test_processes_that_start_together_move_the_file_once(folder):
    (folder / "run").write_text("precious")
    script = f"for i in 1 2 3 4 5 6 7 8; do {shlex.join(map(str, GAME))} & done; wait"
    assert harness.preload(folder / "run", "sh", "-c", script).report["frames"] == 8 * 20
    assert sorted(contents(folder)) == ["run", "run.old"]
    assert contents(folder)["run.old"] == "precious"


@pytest.mark.parametrize("line", [
    "report a -o a", "report a -o link", "report a -o twin", "report - -o a < a", "report a >> a",
    "report a.old -o a", "diff a.old ../input -o a", "diff ../input - -o twin < a",
    "oa a.old -o a", "-o a cat a.old", "-o a --monitor twin true", "-o a --monitor a.old true",
    "-o a.old --monitor a true"])
def test_an_output_never_costs_an_input_or_the_other_output(folder, line):
    (folder / "a").write_text(CAPTURE)
    (folder / "a.old").write_text(CAPTURE * 2)
    (folder / "link").symlink_to("a")
    os.link("a", "twin")
    before = contents(folder)
    result = run("sh", "-c", f'"$0" {line}', FIPS)
    assert result.returncode in (2, 125) and "cannot write" in result.stderr
    assert contents(folder) == before


def test_a_report_does_not_take_a_running_capture(folder):
    script = f'{shlex.join(map(str, GAME))}; "$0" report ../input -o run'
    result = run(FIPS, "-o", "run", "sh", "-c", script, FIPS)
    assert "a run is writing it" in result.stderr and read_report("run")["frames"] == 20


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anything")
@each_writer
def test_read_only_files_and_folders(folder, writer):
    write(writer, "earlier")
    (folder / "notes").write_text(CAPTURE if writer in ("report", "diff") else "precious")
    (folder / "locked").write_text("precious")
    (folder / "locked").chmod(0o444)
    assert "Permission denied" in write(writer, "locked").stderr
    folder.chmod(0o555)
    assert "cannot be renamed" in write(writer, "notes").stderr
    assert "cannot" not in write(writer, "earlier").stderr
    folder.chmod(0o755)


def test_a_command_after_options_is_not_run(folder):
    result = run(FIPS, "-q", "-o", "out", "diff", "a", "b")
    assert result.returncode == 125 and "did you mean 'fips diff a b'" in result.stderr
    assert not contents(folder)
    assert run(FIPS, "-q", "--", "diff", "../input", "../input").returncode == 0


@pytest.mark.parametrize("command", [[], ["diff"]])
def test_help(command):
    result = run(FIPS, "help", *command)
    assert (result.returncode, result.stdout) == (0, run(FIPS, *command, "--help").stdout)


def test_help_on_no_command():
    result = run(FIPS, "help", "dif")
    assert result.returncode == 2 and "no command 'dif'" in result.stderr


@pytest.mark.parametrize("outer", [[], ["-o", "outer", "--monitor", "usage"]])
@pytest.mark.parametrize("inner", [[], ["-o", "inner"]])
def test_fips_under_fips(folder, outer, inner):
    result = run(FIPS, *outer, FIPS, *inner, *GAME)
    assert result.returncode == 0 and harness.final_reports(result.stderr) == 1
    assert "ran another fips" in result.stderr and "no OpenGL" not in result.stderr
    assert not inner or read_report("inner")["frames"] == 20
