"""A slip of the hand costs no file, and gets the likely mistake named."""

import fcntl
import gzip
import os
import shlex
import shutil
import tempfile
from pathlib import Path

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


@each_writer
def test_a_repeated_slip_replaces_only_what_fips_wrote(folder, writer):
    (folder / "notes").write_text("precious")
    (folder / "notes.old").write_text("older")
    for _ in range(4):
        before = contents(folder)["notes"]
        write(writer, "notes")
    found = contents(folder)
    assert found.pop("notes")
    assert found == {"notes.old": before, "notes.old.1": "older", "notes.old.2": "precious"}


def byte_contents(folder):
    return [path.read_bytes() for path in folder.iterdir()]


@each_run
@pytest.mark.parametrize("data", [
    gzip.compress(b"a,b\n"), b"\x28\xb5\x2f\xfd data", gzip.compress(f"{CAPTURE}x".encode()),
    b'{"type":"capture","version":1} and notes\n', b"# time_s\tframe\tmine\n# run 1\n"],
    ids=["gzip", "zstd", "gzipped edit", "header", "columns"])
def test_a_file_that_only_looks_like_a_runs_is_kept(folder, writer, data):
    (folder / "data.csv.gz").write_bytes(data)
    for _ in range(3):
        write(writer, "data.csv.gz")
    assert data in byte_contents(folder) and len(byte_contents(folder)) == 3


@each_writer
@pytest.mark.parametrize("added", [b"notes\n", b'{"type":"note"}\n', b"1.5\t2\n", b"\0"])
def test_an_output_that_was_added_to_is_kept(folder, writer, added):
    write(writer, "out")
    with open("out", "ab") as file:
        file.write(added)
    edited = (folder / "out").read_bytes()
    for _ in range(2):
        write(writer, "out")
    assert edited in byte_contents(folder)


@pytest.mark.parametrize("writer, word", [("-o", b"swap"), ("--monitor", b"NaN"),
                                          ("report", b"water"), ("diff", b"water")])
def test_an_output_that_was_edited_is_kept(folder, writer, word):
    write(writer, "out")
    edited = (folder / "out").read_bytes().replace(word, word.upper(), 1)
    assert edited != (folder / "out").read_bytes()
    (folder / "out").write_bytes(edited)
    for _ in range(2):
        write(writer, "out")
    assert edited in byte_contents(folder)


@pytest.mark.parametrize("name", ["run", "run.gz"])
def test_what_the_program_adds_to_a_capture_is_kept(folder, name):
    run(FIPS, "-o", name, "sh", "-c", f"{shlex.join(map(str, GAME))}; echo notes >> {name}")
    edited = (folder / name).read_bytes()
    for _ in range(2):
        write("-o", name)
    assert edited in byte_contents(folder)


@pytest.mark.parametrize("suffix", ["txt", "json", "csv", "folded", "trace.json", "html"])
def test_reports_of_other_captures_do_not_pile_up(folder, suffix):
    for frames in 5, 6, 7:
        (folder.parent / "input").write_text(text([HEADER, *small_run(frames)]))
        write("report", f"out.{suffix}")
    assert sorted(contents(folder)) == [f"out.{suffix}", f"out.{suffix}.old"]


def test_captures_with_long_lines_do_not_pile_up(folder):
    lines = [{"type": "source", "stream": 1, "text": "x" * length} for length in range(4040, 4070)]
    (folder / "run.old").write_text(text([HEADER, *lines]))
    (folder / "run").write_text(CAPTURE)
    write("FIPS_OUTPUT", "run")
    assert sorted(contents(folder)) == ["run", "run.old"]


@each_writer
def test_the_name_of_a_descriptor_is_appended_to(folder, writer):
    (folder / "log").write_text("precious\n")
    command, env = WRITERS[writer]("/dev/stderr")
    with open("log", "a") as log:
        run(*command, env=env, stderr=log)
    kept = contents(folder)["log"]
    assert kept.startswith("precious\n") and kept != "precious\n"
    for _ in range(2):
        write(writer, "log")
    assert kept in contents(folder).values()


@each_writer
def test_a_file_that_another_program_has_locked_is_left_alone(folder, writer):
    (folder / "data").write_text("precious")
    with open("data") as data:
        fcntl.flock(data, fcntl.LOCK_SH)
        assert "cannot write" in write(writer, "data").stderr
    assert contents(folder) == {"data": "precious"}


@each_run
@pytest.mark.parametrize("output", ["new.frag", "link", "twin"])
def test_the_shader_to_try_is_no_output(folder, writer, output):
    (folder / "new.frag").write_text("precious")
    (folder / "link").symlink_to("new.frag")
    os.link("new.frag", "twin")
    command, env = WRITERS[writer](output)
    result = run(*command, env={**env, "FIPS_TRY": "hot=new.frag"})
    assert result.returncode == (0 if env else 125) and "is the file of" in result.stderr
    assert list(contents(folder).values()) == ["precious"] * 3


def test_a_report_replaces_no_capture_even_as_old(folder):
    (folder / "run").write_text(CAPTURE)
    for _ in range(4):
        write("report", "run")
    assert len(contents(folder)) == 3 and contents(folder)["run.old.1"] == CAPTURE


@each_writer
@pytest.mark.parametrize("path, cause", [("run.sh", "executable"), ("link.jsonl", "executable"),
                                         ("sub", "directory"), ("blocked", "cannot be renamed")])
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
    "-o a.old --monitor a true", "-o a true < a", "-o - cat a >> a", "oa a >> a",
    "--try hot=a.frag -o a true", "-o - --try hot=a.frag true >> a"])
def test_an_output_never_costs_an_input_or_the_other_output(folder, line):
    (folder / "a").write_text(CAPTURE)
    (folder / "a.old").write_text(CAPTURE * 2)
    (folder / "link").symlink_to("a")
    (folder / "a.frag").symlink_to("a")
    os.link("a", "twin")
    before = contents(folder)
    result = run("sh", "-c", f'"$0" {line}', FIPS)
    assert result.returncode in (2, 125) and "cannot write" in result.stderr
    assert contents(folder) == before


def test_a_report_does_not_take_a_running_capture(folder):
    script = f'{shlex.join(map(str, GAME))}; "$0" report ../input -o run'
    result = run(FIPS, "-o", "run", "sh", "-c", script, FIPS)
    assert "a run is writing it" in result.stderr and read_report("run")["frames"] == 20


@pytest.fixture
def write_unprivileged(folder):
    """Root may write anything, so it hands the work to nobody, in a place that nobody can reach."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        for file in FIPS, harness.LIBFIPS, GAME[0], *Path(GAME[0]).parent.glob("*.so*"):
            if Path(file).is_file():
                shutil.copy(file, home)
        shutil.copy(folder.parent / "input", home)
        (home / "work").mkdir()
        user = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        if user:
            os.chown(home / "work", 65534, 65534)

        def move(word):
            return home / Path(word).name if str(word).startswith(str(harness.BUILD)) else word

        def write(writer, path):
            command, env = WRITERS[writer](path)
            env = {"LD_LIBRARY_PATH": home, **{name: move(value) for name, value in env.items()}}
            return run(*map(move, command), env=env, cwd=home / "work", **user)
        yield home / "work", write


@each_writer
def test_read_only_files_and_folders(write_unprivileged, writer):
    folder, write = write_unprivileged
    for name in "earlier", "earlier.gz", "edited":
        write(writer, name)
    kept = {"notes": b"precious", "data.csv.gz": gzip.compress(b"a,b"), "locked": b"precious",
            "edited": (folder / "edited").read_bytes() + b"notes\n"}
    for name, data in kept.items():
        (folder / name).write_bytes(data)
        (folder / name).chmod(0o444 if name == "locked" else 0o666)
    assert "Permission denied" in write(writer, "locked").stderr
    folder.chmod(0o555)
    for name in "notes", "data.csv.gz", "edited":
        assert "cannot be renamed" in write(writer, name).stderr
    for name in "earlier", "earlier", "earlier.gz", "earlier.gz":
        assert "cannot write" not in write(writer, name).stderr
    assert {name: (folder / name).read_bytes() for name in kept} == kept
    folder.chmod(0o755)


def test_a_command_after_options_is_not_run(folder):
    result = run(FIPS, "-q", "-o", "out", "diff", "a", "b")
    assert result.returncode == 125 and "did you mean: fips diff a b\n" in result.stderr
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
