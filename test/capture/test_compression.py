"""Captures that are compressed, or come and go through pipes."""

import gzip
import json
import os
import random
import re
import shlex
import signal
import subprocess

import pytest

import harness
from capture.synthetic import HEADER, cell, frame, small_run, text
from control.live import wait_for
from fake import scripted
from harness import FIPS, read_report, run

GOOD = text([HEADER, *small_run()]).encode()
GAME = scripted.command("plain", frames=20)
DEMO = harness.BUILD / "demo/fips-demo"
FORMATS = [["text"], ["json"], ["csv"], ["csv", "--per-frame"], ["folded"], ["trace"], ["html"]]
each_suffix = pytest.mark.parametrize("suffix", ["gz", "zst"])


def pack(suffix, data, *options):
    """With the format's own program, which also refuses to unpack anything else."""
    program = harness.need_program({"gz": "gzip", "zst": "zstd"}[suffix])
    return subprocess.run([program, "-c", *options], input=data, check=True,
                          stdout=subprocess.PIPE).stdout


def piped(data, *arguments, **options):
    return subprocess.run([FIPS, *arguments], input=data, capture_output=True, timeout=120,
                          **options)


def frames_in(data):
    return json.loads(piped(data, "report", "-", "-f", "json").stdout)["frames"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "capture"


@pytest.mark.parametrize("format", FORMATS, ids=" ".join)
def test_every_format_from_every_source(path, format):
    path.write_bytes(GOOD)
    expected = piped(b"", "report", path, "-f", *format)
    assert expected.stdout
    for data in GOOD, pack("gz", GOOD), pack("zst", GOOD):
        path.write_bytes(data)
        for source in path, "-", "/dev/stdin":
            result = piped(data, "report", source, "-o", "-", "-f", *format, cwd=path.parent)
            # The page suggests commands for a capture that is a file.
            shown = result.stdout.replace(b'"capture":""', b'"capture":"%s"' % bytes(path))
            assert (shown, result.stderr) == (expected.stdout, expected.stderr)
    assert list(path.parent.iterdir()) == [path]


def test_only_a_second_reading_of_a_pipe_needs_a_temporary_file(path):
    env = {"TMPDIR": "/nonexistent"}
    assert piped(GOOD, "report", "-", env=env).returncode == 0
    assert b"in /nonexistent" in piped(GOOD, "report", "-", "-f", "html", env=env).stderr
    path.write_bytes(GOOD)
    with path.open() as file:
        assert run(FIPS, "report", "-", "-f", "html", stdin=file, env=env).returncode == 0


@each_suffix
def test_joined_files(suffix):
    assert frames_in(pack(suffix, GOOD) * 2) == 10


@pytest.mark.parametrize("order", ["gz plain", "zst plain", "plain gz", "gz zst plain zst gz"])
def test_joined_files_of_different_kinds(order):
    parts = [GOOD if kind == "plain" else pack(kind, GOOD) for kind in order.split()]
    result = piped(b"".join(parts), "report", "-", "-f", "json")
    assert result.stderr == b"" and json.loads(result.stdout)["frames"] == 5 * len(parts)


@each_suffix
@pytest.mark.parametrize("rest", [b"notes\n", b"notes", b"\0" * 512, b"\x1f", b"\x1f\x8b\x08"])
def test_whatever_else_follows_a_stream_gets_a_warning(suffix, rest):
    result = piped(pack(suffix, GOOD) + rest, "report", "-", "-f", "json")
    assert b"warning" in result.stderr and json.loads(result.stdout)["frames"] == 5


def test_skippable_frames():
    assert frames_in((b"\x53\x2a\x4d\x18\2\0\0\0ab" + pack("zst", GOOD)) * 2) == 10


@each_suffix
def test_no_flipped_bit_changes_the_figures_unnoticed(tmp_path, suffix):
    capture = tmp_path / f"run.jsonl.{suffix}"
    run(FIPS, "-o", capture, *GAME)
    data, noise = capture.read_bytes(), random.Random(1)
    expected = piped(data, "report", "-", "-f", "json").stdout
    # The last is in the checksum, so that nothing else shows it.
    for at in *noise.sample(range(len(data)), 100), len(data) - {"gz": 5, "zst": 1}[suffix]:
        flipped = bytearray(data)
        flipped[at] ^= 1 << noise.randrange(8)
        result = piped(flipped, "report", "-", "-f", "json")
        assert result.stderr or (result.returncode, result.stdout) == (0, expected), at
    for arguments in ["report", "-"], ["diff", capture, "-"]:
        result = piped(flipped, *arguments)
        assert result.returncode == 2 and b"compressed data is damaged" in result.stderr


def test_diff(tmp_path):
    (tmp_path / "runs").mkdir()
    for suffix in "gz", "zst":
        (tmp_path / f"runs/a.jsonl.{suffix}").write_bytes(pack(suffix, GOOD))
    (tmp_path / "runs/a.jsonl.old").write_text("no capture")
    (tmp_path / "plain").write_bytes(GOOD)
    result = piped(GOOD, "diff", "runs", "-", "-o", "-", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, b"") and result.stdout
    assert b"only one capture" in piped(GOOD, "diff", "-", "-").stderr


def long_capture():
    noise = random.Random(1)
    return GOOD + text(frame(5 + i, [cell(1, noise.random())]) for i in range(9000)).encode()


@each_suffix
@pytest.mark.parametrize("format", ["json", "html"])
def test_a_cut_file_gives_its_start(suffix, format):
    data = pack(suffix, long_capture())
    result = piped(data[:len(data) // 2], "report", "-", "-f", format)
    [warning] = result.stderr.splitlines()
    assert result.returncode == 0 and b"standard input is cut short" in warning
    assert format != "json" or 3000 < json.loads(result.stdout)["frames"] < 5000


def test_damage_is_an_error():
    data = pack("zst", long_capture())
    result = piped(data[:-4] + b"\0\0\0\0", "report", "-")
    assert result.returncode == 2 and b"compressed data is damaged" in result.stderr


@pytest.mark.parametrize("filler, cause", [(b"\0", "longer than the limit"), (b"\n", "in a row"),
                                           (b"x\n", "in a row")])
def test_a_bomb_is_refused_before_it_is_unpacked(path, filler, cause):
    path.write_bytes(pack("zst", GOOD) + pack("zst", filler * (8 << 20)) * 20_000)
    result = run(FIPS, "report", path, timeout=60)
    assert result.returncode == 2 and cause in result.stderr


@each_suffix
def test_writing(tmp_path, suffix):
    capture, usage = tmp_path / f"run.jsonl.{suffix}", tmp_path / f"usage.dat.{suffix}"
    for _ in range(3):
        result = run(FIPS, "-q", "-o", capture, "--monitor", usage, "-p", 10, *GAME)
        assert (result.returncode, result.stderr) == (0, "")
    assert frames_in(pack(suffix, capture.read_bytes(), "-d")) == 20
    assert pack(suffix, usage.read_bytes(), "-d").count(b"\n") == 4
    assert {path.name for path in tmp_path.iterdir()} == {
        name + old for name in (capture.name, usage.name) for old in ("", ".old")}


def test_writing_through_a_link_keeps_it_and_the_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "run.gz").symlink_to("real")
    run(FIPS, "-o", tmp_path / "run.gz", *GAME)
    assert frames_in(gzip.decompress((tmp_path / "real").read_bytes())) == 20
    assert (tmp_path / "run.gz").is_symlink() and (tmp_path / "real").stat().st_mode & 0o77 == 0


@pytest.mark.parametrize("victim", ["program", "launcher"])
def test_a_kill_loses_no_frame_that_was_written(tmp_path, victim):
    capture = tmp_path / "run.jsonl.zst"
    with subprocess.Popen([FIPS, "-q", "-o", capture, DEMO, "120"],
                          env=harness.environment()) as launcher:
        seen = wait_for(lambda: capture.exists() and capture.read_text().count('"end":"swap"'))
        with open(f"/proc/{launcher.pid}/task/{launcher.pid}/children") as children:
            os.kill(int(children.read()) if victim == "program" else launcher.pid, signal.SIGKILL)
    assert launcher.returncode == -signal.SIGKILL
    assert read_report(capture)["frames"] >= seen
    assert capture.read_bytes().startswith(b"{") == (victim == "launcher")


def test_a_file_that_is_still_written_stays_plain(tmp_path):
    script = f"{shlex.join(map(str, GAME))}; exec 3<run.gz; flock -s 3; cat <&4 >/dev/null 2>&1 &"
    reader, writer = os.pipe()
    result = run(FIPS, "-o", "run.gz", "sh", "-c", f"exec 4<&0 >/dev/null; {script}", cwd=tmp_path,
                 stdin=reader)
    os.close(reader)
    os.close(writer)
    assert "still writing" in result.stderr and read_report(tmp_path / "run.gz")["frames"] == 20


def test_plain_preload_says_that_it_cannot_compress(tmp_path):
    profiled = harness.preload(tmp_path / "run.jsonl.zst", *GAME)
    assert profiled.stderr.count("will be plain text") == 1 and profiled.report["frames"] == 20


def test_a_capture_on_standard_output(tmp_path):
    game = shlex.join(map(str, scripted.command("plain", frames=6000)))
    result = run(FIPS, "-q", "-o", "-", "sh", "-c", f"echo hello; {game}; {game}", cwd=tmp_path)
    assert result.stderr.startswith("hello\n") and "fips:" not in result.stderr
    assert len(result.stdout) > 2 << 20 and frames_in(result.stdout.encode()) == 12000
    assert not list(tmp_path.iterdir())


def test_standard_output_comes_as_the_run_goes_and_may_be_closed():
    script = f"{shlex.join(map(str, GAME))} >/dev/null; read line; \"$@\" >/dev/null; exit 7"
    with subprocess.Popen([FIPS, "-q", "-o", "-", "sh", "-c", script, "sh", *GAME], text=True,
                          env=harness.environment(), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as launcher:
        assert any('"number":19' in line for line in launcher.stdout)
        launcher.stdout.close()
        launcher.stdin.close()
        assert launcher.stderr.read().count("cannot write standard output") == 1
    assert launcher.returncode == 7


@pytest.mark.parametrize("option", ["-o", "--monitor"])
@pytest.mark.parametrize("redirection, cause", [(">/dev/full", "No space left"), (">&-", "closed")])
def test_standard_output_that_takes_nothing_is_a_failure(option, redirection, cause):
    result = run("sh", "-c", f'"$@" {redirection}', "sh", FIPS, "-q", option, "-", *GAME)
    assert result.returncode == 125 and "no OpenGL" not in result.stderr
    assert re.search(f"cannot write standard output: .*{cause}", result.stderr)


@pytest.mark.parametrize("line", ["--help", "--version", "help", "report --help", "report $1",
                                  "report $1 -f html", "diff $1 $1"])
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_no_command_loses_its_output_silently(path, line, redirection):
    path.write_bytes(GOOD)
    result = run("sh", "-c", f'"$0" {line} {redirection}', FIPS, path)
    assert result.returncode in (2, 125) and "cannot write" in result.stderr


@pytest.mark.parametrize("closed", ["0", "1", "2", "012"])
def test_closed_standard_descriptors_stay_closed_for_the_program(tmp_path, closed):
    script = ('for i in 0 1 2; do test -e /proc/$$/fd/$i || closed=$closed$i; done; '
              'echo $closed >closed; "$@" >/dev/null')
    run("sh", "-c", 'exec "$@"' + "".join(f" {fd}>&-" for fd in closed), "sh", FIPS, "-o", "run",
        "sh", "-c", script, "sh", *GAME, cwd=tmp_path)
    assert (tmp_path / "closed").read_text() == f"{closed}\n"
    result = run(FIPS, "report", tmp_path / "run", "-f", "json")
    assert result.stderr == "" and json.loads(result.stdout)["frames"] == 20


def test_the_library_opens_no_output_at_a_closed_standard_descriptor(tmp_path):
    """Not even for a moment, in which another thread might print."""
    (tmp_path / "run").write_text("earlier")
    variables = {"LD_PRELOAD": harness.LIBFIPS, "FIPS_OUTPUT": "run", "FIPS_MONITOR": "usage",
                 "FIPS_PERIOD": 5, "FIPS_CONTROL": 1, "XDG_RUNTIME_DIR": tmp_path}
    run(harness.need_program("strace"), "-o", "calls", "-e", "trace=openat,socket",
        *(f"-E{name}={value}" for name, value in variables.items()),
        "sh", "-c", 'exec "$@" 2>&-', "sh", *GAME, cwd=tmp_path)
    calls = (tmp_path / "calls").read_text().splitlines()
    ours = [call for call in calls if re.search(f"{tmp_path}/(run|usage)|socket", call)]
    assert ours and not [call for call in ours if call.endswith(" = 2")]


def test_a_capture_on_standard_output_needs_no_stderr():
    result = run("sh", "-c", '"$@" 2>&-', "sh", FIPS, "-o", "-", *GAME)
    assert frames_in(result.stdout.encode()) == 20


def test_usage_on_standard_output():
    assert run(FIPS, "--monitor", "-", "-p", 10, *GAME).stdout.count("\n") == 4
    result = run(FIPS, "--monitor", "-", "-o", "-", *GAME)
    assert result.returncode == 125 and "cannot both" in result.stderr


def test_plain_preload_never_writes_to_standard_output(tmp_path):
    result = run(*GAME, env={"LD_PRELOAD": harness.LIBFIPS, "FIPS_OUTPUT": "-"}, cwd=tmp_path)
    assert "only the fips command" in result.stderr and '"capture"' not in result.stdout
    assert not list(tmp_path.iterdir())
