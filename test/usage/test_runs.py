"""The monitor in a living run: its sources, its file, and processes that pause, die or multiply."""

import os
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

import harness
from fake.scripted import command
from harness import FIPS, run
from usage.machine import MIB, PAGE
from usage.runs import column, read_lines, read_records, wait_until

GAME = command("plain", steady=1, frames=20)
SCRIPT = shlex.join(map(str, GAME))
launcher_only = pytest.mark.parametrize("monitor", ["launcher"], indirect=True)
preload_only = pytest.mark.parametrize("monitor", ["preload"], indirect=True)


def amdgpu(gfx_ms):
    return (f"drm-driver: amdgpu; drm-client-id: 1; drm-memory-vram: 3 MiB; "
            f"drm-engine-gfx: {gfx_ms}000000 ns; drm-engine-dma: 0 ns")


def test_kernel_figures(monitor, step, machine):
    game = step(env=machine.env, period=10, output=monitor.capture)
    machine.process(game.pid)
    machine.drm(amdgpu(0))
    machine.sysfs({"hwmon/hwmon0/freq1_input": 800_000_000, "hwmon/hwmon0/in0_input": 900,
                   "hwmon/hwmon0/power1_average": 31_500_000})
    game.do("start 0", "frames 10 1 20")
    monitor.wait_for(1)
    # The launcher is not on the scripted clock, so only a full load is certain there.
    gfx_ms, load = (10**9, 100) if monitor.with_launcher else (80, 40)
    machine.drm(amdgpu(gfx_ms))
    game.do("frames 10 1 20")
    assert monitor.wait_for(2)[1].items() >= {
        "gpu_percent": load, "gpu_idle_percent": 100 - load, "frequency_mhz": 800, "voltage_v": 0.9,
        "power_w": 31.5, "gpu_memory_bytes": 3 * MIB, "resident_bytes": 1000 * PAGE,
        "engines": f"gfx={load}.00,dma=0.00", "source": "fdinfo", "pid": game.pid}.items()
    machine.close(5)
    game.do("frames 10 1 20")
    assert monitor.wait_for(3)[2].items() >= {"gpu_percent": 5, "source": "timing"}.items()
    assert game.finish() == 0
    records = [record for record in read_records(monitor.capture) if record["type"] == "usage"]
    assert records[1]["engines"] == {"gfx": load, "dma": 0}


def test_nvml_stays_out_of_the_program_under_a_launcher(monitor, step, machine):
    game = step("NVIDIA RTX A2000/PCIe/SSE2", machine.env, period=10)
    machine.process(game.pid)
    machine.open(8, "/dev/nvidia0")
    machine.nvml(minor=[0], rates=[64, 1])
    game.do("start 0", "frames 15 1 20")
    assert monitor.wait_for(1)[0].items() >= {"gpu_percent": 64, "source": "nvml"}.items()
    assert game.finish() == 0
    assert machine.nvml_callers() == [game.process.pid]
    assert (game.process.pid != game.pid) == monitor.with_launcher


def test_cpu_time_and_resident_memory(monitor, step):
    """A period is one second on the scripted clock."""
    game = step(period=10)
    game.do("start 0", "frames 10 1 100")
    monitor.wait_for(1)
    game.do("work 300 64", "frames 10 1 100")
    before, line = monitor.wait_for(2)
    stat = Path(f"/proc/{game.pid}/stat").read_text().rsplit(")")[-1].split()
    whole_run_s = (int(stat[11]) + int(stat[12]) + 2) / os.sysconf("SC_CLK_TCK")
    assert 29.9 <= line["cpu_user_percent"] + line["cpu_system_percent"] <= 100 * whole_run_s
    assert line["resident_bytes"] - before["resident_bytes"] >= 60 * MIB
    assert line["resident_bytes"] == pytest.approx(int(stat[21]) * PAGE, rel=0.1)


def test_lines_survive_sigkill(monitor, step):
    game = step(period=10)
    game.do("start 0", "frames 35 5 20")
    os.kill(game.pid, signal.SIGKILL)
    assert game.finish() == -signal.SIGKILL
    assert [(line["frame"], line["gpu_percent"]) for line in monitor.lines()] == [
        (9, 25), (19, 25), (29, 25)]


@launcher_only
def test_period_killed_before_its_results(monitor, step):
    game = step(period=10, sample=1, method="elapsed")
    game.do("start 5", "frames 21 5 20")
    os.kill(game.pid, signal.SIGKILL)
    game.finish()
    assert [(line["frame"], line["fps"], line.get("gpu_percent")) for line in monitor.lines()] == [
        (9, 50, 25), (19, 50, None)]


@launcher_only
def test_stopped_launcher_holds_up_nothing_and_loses_no_frame(monitor, step):
    game = step(period=1)
    game.do("start 0")
    os.kill(game.process.pid, signal.SIGSTOP)
    os.waitid(os.P_PID, game.process.pid, os.WSTOPPED | os.WNOWAIT)
    game.do("frames 5000 5 20")
    os.kill(game.process.pid, signal.SIGCONT)
    assert game.finish() == 0
    assert column(monitor.lines(), "frame") == [*range(4095), 4999]
    assert set(column(monitor.lines(), "gpu_percent")) == {25}


@launcher_only
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_process_that_outlives_the_launcher(monitor, step, number):
    game = step(period=10, wrapper=["sh", "-c", '"$@"; true', "sh"])
    game.do("start 0", "frames 25 5 20")
    monitor.wait_for(2)
    game.process.send_signal(number)
    game.process.wait(120)
    game.do("frames 100 5 20")
    assert len(monitor.lines()) >= 10
    game.finish()
    assert column(monitor.lines(), "frame") == [*range(9, 125, 10), 124]


@pytest.mark.parametrize("method", ["serial", "elapsed"])
def test_pauses_are_left_out(monitor, step, method):
    with tempfile.TemporaryDirectory() as short_path:
        env = {"XDG_RUNTIME_DIR": short_path}
        game = step(env=env, period=10**6, paused=True, method=method, output=monitor.capture)

        def steer(verb):
            ctl = subprocess.Popen([FIPS, "ctl", verb, f"--pid={game.pid}", "--timeout=120"],
                                   env=harness.environment(env), stdout=subprocess.DEVNULL)
            wait_until(lambda: game.do("frames 1 5 20") or ctl.poll() is not None)
            assert ctl.returncode == 0

        game.do("start 3", "frames 5 90 90")
        for stretch in (1, 2):
            steer("start")
            game.do("frames 10 5 20")
            steer("stop")
            game.do("frames 20 90 90")
            monitor.wait_for(stretch)
        assert game.finish() == 0
    recorded = [record["number"] for record in read_records(monitor.capture)
                if record["type"] == "frame"]
    assert [(line["frame"], line["fps"], line["gpu_percent"]) for line in monitor.lines()] == [
        (frame, 50, 25) for frame in recorded if frame + 1 not in recorded]


def test_processes_share_the_file(monitor):
    game = shlex.join(map(str, command("plain", steady=1, frames=500)))
    lines = monitor.run("sh", "-c", f"{game}; cd /; {game} & {game} & {game} & wait", period=1,
                        monitor="profile.dat")
    pids = set(column(lines, "pid"))
    assert len(pids) == 4
    for pid in pids:
        assert [line["frame"] for line in lines if line["pid"] == pid] == list(range(500))


def test_new_run_replaces_the_file(monitor):
    for _ in range(2):
        assert column(monitor.run(*GAME, period=10), "frame") == [9, 19]


@launcher_only
def test_script_gives_a_process_another_file(monitor, tmp_path):
    lines = monitor.run("sh", "-c", f"{SCRIPT}; FIPS_MONITOR=other.dat {SCRIPT}", period=10)
    assert len(lines) == len(read_lines(tmp_path / "other.dat")) == 2


def test_program_closes_our_descriptors(monitor, step):
    game = step(period=10)
    game.do("start 0", "frames 10 5 20", "close", "frames 10 5 20")
    assert game.finish() == 0
    assert column(monitor.lines(), "frame") == [9, 19]


@pytest.mark.parametrize("path, cause", [
    ("missing/profile.dat", "No such file"), (".", "directory"), ("game", "the program to be run"),
    ("level", "arguments"), ("capture", "the capture"), ("link", "the capture"), ("fifo", "pipe")])
def test_bad_file_is_refused_and_nothing_is_lost(tmp_path, path, cause):
    files = {"game": "#!/bin/sh\necho ran\n", "level": "precious", "capture": "precious"}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "game").chmod(0o755)
    (tmp_path / "link").symlink_to("capture")
    os.mkfifo(tmp_path / "fifo")
    result = run(FIPS, "-o", "capture", "--monitor", path, "./game", "level", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (125, "") and cause in result.stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.parametrize("capture, old", [("new", {}), ("missing/capture", {"new": "precious"})])
def test_refusal_leaves_the_file_as_it_was(tmp_path, capture, old):
    for name, content in old.items():
        (tmp_path / name).write_text(content)
    assert run(FIPS, "-o", capture, "--monitor", "./new", "true", cwd=tmp_path).returncode == 125
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == old


def test_file_in_use_is_refused(tmp_path):
    result = run(FIPS, "--monitor=usage", FIPS, "--monitor=usage", "true", cwd=tmp_path)
    assert result.returncode == 125 and "another run" in result.stderr


@preload_only
@pytest.mark.parametrize("path", ["missing/profile.dat", "capture.jsonl", "/dev/full"])
def test_bad_file_only_warns_without_the_launcher(monitor, path):
    game, env = monitor.prepare(GAME, None, {"monitor": path, "output": monitor.capture})
    result = run(*game, env=env, cwd=monitor.path.parent)
    assert result.returncode == 0 and result.stderr.count("warning: cannot write") == 1
    assert harness.read_report(monitor.capture)["frames"] == 20


def test_real_program_on_llvmpipe(monitor, x11):
    """With every frame timed, each line is the sum of its frames in the capture."""
    gears, env = monitor.prepare([harness.need_program("glxgears")],
                                 {**x11, **harness.DRIVERS["llvmpipe"]},
                                 {"period": 10, "start": 40, "end": 70, "sample": 1,
                                  "output": monitor.capture})
    with subprocess.Popen(gears, env=harness.environment(env), stdout=subprocess.DEVNULL) as game:
        try:
            wait_until(lambda: monitor.path.exists() and "\t69\t" in monitor.path.read_text())
        finally:
            game.terminate()
    records = read_records(monitor.capture)
    frames = [record for record in records if record.get("end") == "swap"]
    assert column(monitor.lines()[-3:], "frame") == [49, 59, 69] and len(frames) == 30
    for first, line in zip((10, 20), monitor.lines()[-2:]):
        wall_ns = sum(frame["duration_ns"] for frame in frames[first:first + 10])
        gpu_ns = sum(cell[5] for frame in frames[first:first + 10] for cell in frame["cells"]
                     if len(cell) > 5)
        assert (line["fps"], line["gpu_percent"]) == pytest.approx(
            (10e9 / wall_ns, min(100, 100 * gpu_ns / wall_ns)), abs=0.006)
        assert line["source"] == "timing" and line["cpu_user_percent"] + line[
            "cpu_system_percent"] > 0
