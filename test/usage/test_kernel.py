"""The sampler on invented /proc and /sys trees, and on a real process."""

import os
import random
import re
import resource
import subprocess
from pathlib import Path

import pytest

from usage.machine import MIB, PAGE, TICKS

I915 = "drm-driver: i915; drm-client-id: 21; drm-pdev: 0000:00:02.0"
AMDGPU = "drm-driver: amdgpu; drm-client-id: 23; drm-pdev: 0000:0a:00.0; pasid: 32771"


def gpu_figures(reading):
    general = ("alive", "frame", "start_ns", "end_ns", "cpu_user_percent", "cpu_system_percent",
               "resident_bytes")
    return {name: value for name, value in reading.items() if name not in general}


# fdinfo, sysfs, and the truth for two seconds. <A B> is A before them and B after.
DRIVERS = {
    "i915": (
        f"{I915}; drm-total-system0: 48 MiB; drm-shared-system0: 8 MiB; drm-active-system0: 1 MiB;"
        "drm-resident-system0: 40 MiB; drm-purgeable-system0: 2 MiB; drm-total-local0: 4 MiB;"
        "drm-resident-local0: 4096 KiB; drm-engine-render: <5100200300 6300200300> ns;"
        "drm-engine-copy: 0 ns; drm-engine-video: <0 1000000000> ns; drm-engine-capacity-video: 2;"
        "drm-engine-video-enhance: 7 ns",
        {"drm/card1/gt_act_freq_mhz": "<300 1100>", "drm/card1/gt_cur_freq_mhz": 1300,
         "drm/card1/power/rc6_residency_ms": "<70000 70500>", "hwmon/hwmon3/in0_input": 875,
         "hwmon/hwmon3/energy1_input": "<9000000 60000000>"},
        {"gpu_percent": 60, "gpu_idle_percent": 25, "frequency_mhz": 1100, "voltage_v": 0.875,
         "power_w": 25.5, "gpu_memory_bytes": 44 * MIB, "source": "fdinfo",
         "engines": {"render": 60, "copy": 0, "video": 25, "video-enhance": 0}}),
    "i915_before_gen8": (
        I915,
        {"drm/card0/gt_cur_freq_mhz": 650, "drm/card0/power/rc6_residency_ms": "<0 1500>"},
        {"gpu_idle_percent": 75, "frequency_mhz": 650}),
    "xe": (
        "drm-driver: xe; drm-client-id: 22; drm-pdev: 0000:03:00.0; drm-total-gtt: 640 KiB;"
        "drm-total-system: 0; drm-cycles-rcs: <4800000 16320000>;"
        "drm-total-cycles-rcs: <912000000 950400000>; drm-cycles-ccs: <0 15360000>;"
        "drm-total-cycles-ccs: <912000000 950400000>; drm-engine-capacity-ccs: 4",
        {"tile0/gt0/freq0/act_freq": 2050, "tile0/gt0/gtidle/idle_residency_ms": "<10 1010>",
         "hwmon/hwmon2/in1_input": 750, "hwmon/hwmon2/energy2_input": "<1000000 41000000>"},
        {"gpu_percent": 30, "gpu_idle_percent": 50, "frequency_mhz": 2050, "source": "fdinfo",
         "gpu_memory_bytes": 640 << 10, "voltage_v": 0.75, "power_w": 20,
         "engines": {"rcs": 30, "ccs": 10}}),
    "amdgpu": (
        f"{AMDGPU}; drm-memory-vram: 81920 KiB; drm-memory-gtt:  2048 KiB; drm-memory-cpu: 0 KiB;"
        "amd-memory-visible-vram: 512 KiB; drm-engine-gfx: <730500100 1630500100> ns;"
        "drm-engine-enc_1: <0 100000000> ns",
        {"gpu_busy_percent": 70, "hwmon/hwmon0/freq1_input": 2450000000,
         "hwmon/hwmon0/in0_input": 1150, "hwmon/hwmon0/power1_average": 187000000},
        {"gpu_percent": 45, "gpu_idle_percent": 30, "frequency_mhz": 2450, "voltage_v": 1.15,
         "power_w": 187, "gpu_memory_bytes": 82 * MIB, "source": "fdinfo",
         "engines": {"gfx": 45, "enc_1": 5}}),
    "amdgpu_without_fdinfo": (
        "", {"gpu_busy_percent": 70, "hwmon/hwmon7/power1_input": 15250000},
        {"gpu_percent": 70, "gpu_idle_percent": 30, "power_w": 15.25, "source": "sysfs"}),
    "panfrost": (
        "drm-driver: panfrost; drm-client-id: 24; drm-engine-fragment: <900000000 2500000000> ns;"
        "drm-cycles-fragment: <540000000 1180000000>; drm-maxfreq-fragment: 600000000 Hz;"
        "drm-curfreq-fragment: 400000000 Hz; drm-engine-vertex-tiler: <0 300000000> ns;"
        "drm-curfreq-vertex-tiler: 400000000 Hz; drm-total-memory: 30 MiB;"
        "drm-resident-memory: 20 MiB",
        {},
        {"gpu_percent": 80, "gpu_idle_percent": 20, "frequency_mhz": 400, "source": "fdinfo",
         "gpu_memory_bytes": 20 * MIB, "engines": {"fragment": 80, "vertex-tiler": 15}}),
    "panfrost_without_profiling": (
        "drm-driver: panfrost; drm-client-id: 24; drm-maxfreq-fragment: 600 MHz;"
        "drm-curfreq-fragment: 297000 KHz",
        {}, {"frequency_mhz": 297}),
    "panthor": (
        "drm-driver: panthor; drm-client-id: 25; drm-engine-panthor: <250000000 750000000> ns;"
        "drm-cycles-panthor: <200000000 400000000>; drm-maxfreq-panthor: 800000000 Hz",
        {"devfreq/fb000000.gpu/cur_freq": 400000000},
        {"gpu_percent": 25, "gpu_idle_percent": 75, "frequency_mhz": 400, "source": "fdinfo",
         "engines": {"panthor": 25}}),
    "panthor_with_cycles_only": (
        "drm-driver: panthor; drm-client-id: 25; drm-cycles-panthor: <200000000 400000000>;"
        "drm-maxfreq-panthor: 800 MHz; drm-curfreq-panthor: 400 MHz",
        {},
        {"gpu_percent": 25, "gpu_idle_percent": 75, "frequency_mhz": 400, "source": "fdinfo",
         "engines": {"panthor": 25}}),
    "msm": (
        "drm-driver: msm; drm-client-id: 26; drm-engine-gpu: <64000000 264000000> ns;"
        "drm-cycles-gpu: <32000000 99000000>; drm-maxfreq-gpu: 680000000 Hz",
        {"../../class/devfreq/1d84000.ufshc/cur_freq": 75000000,
         "../../class/devfreq/5000000.gpu/cur_freq": 342000000},
        {"gpu_percent": 10, "gpu_idle_percent": 90, "frequency_mhz": 342, "source": "fdinfo",
         "engines": {"gpu": 10}}),
    "v3d": (
        "drm-driver: v3d; drm-client-id: 27; drm-engine-bin:  <0 100000000> ns;"
        "v3d-jobs-bin: 9 jobs; drm-engine-render: <41000000 741000000> ns;"
        "v3d-jobs-render: 310 jobs; drm-engine-cache_clean: 0 ns;"
        "drm-engine-cpu: <0 1800000000> ns",
        {},
        {"gpu_percent": 35, "gpu_idle_percent": 65, "source": "fdinfo",
         "engines": {"bin": 5, "render": 35, "cache_clean": 0, "cpu": 90}}),
    "lima": ("", {"devfreq/1c40000.gpu/cur_freq": 432000000}, {"frequency_mhz": 432}),
}


@pytest.mark.parametrize("driver", DRIVERS)
def test_driver(machine, read, driver):
    info, files, truth = DRIVERS[driver]
    for moment in (r"\1", r"\2"):
        def at(text):
            return re.sub(r"<(\d+) (\d+)>", moment, str(text))
        machine.drm(at(info))
        machine.sysfs({path: at(value) for path, value in files.items()})
        reading = read(2)
    assert gpu_figures(reading) == truth
    assert machine.nvml_callers() == []


def render(ms, client=21):
    return I915.replace("21", str(client)) + f"; drm-engine-render: {ms}000000 ns"


def test_first_reading_has_levels_only(machine, read):
    machine.drm(f"{render(500)}; drm-total-system0: 1 MiB")
    machine.sysfs({"drm/card0/power/rc6_residency_ms": 9, "hwmon/hwmon0/energy1_input": 9})
    reading = read()
    assert gpu_figures(reading) == {"gpu_memory_bytes": MIB}
    assert "cpu_user_percent" not in reading


def test_clients_add_up_and_duplicates_do_not(machine, read):
    for ms in (0, 100):
        for fd, client in ((5, 21), (6, 21), (7, 21), (8, 30)):
            machine.drm(f"{render(ms, client)}; drm-total-system0: 1 MiB", fd)
        reading = read()
    assert (reading["gpu_percent"], reading["gpu_memory_bytes"]) == (20, 2 * MIB)


def test_counter_that_steps_back_is_not_counted_twice(machine, read):
    loads = []
    for ms in (1000, 900, 1000, 1200):
        machine.drm(render(ms))
        loads.append(read().get("gpu_percent"))
    assert loads == [None, 0, 0, 20]


def test_engine_that_appears_counts_from_zero(machine, read):
    machine.drm(AMDGPU)
    read()
    machine.drm(f"{AMDGPU}; drm-engine-gfx: 250000000 ns")
    assert read()["engines"] == {"gfx": 25}


def test_job_booked_late_stays_within_100_percent(machine, read):
    machine.drm(render(0))
    read()
    machine.drm(render(3000))
    assert gpu_figures(read()) == {"gpu_percent": 100, "gpu_idle_percent": 0, "source": "fdinfo",
                                   "engines": {"render": 100}}


def test_descriptors_come_and_go(machine, read):
    assert gpu_figures(read()) == {}
    machine.drm(render(7000))
    assert gpu_figures(read()) == {}
    machine.close(5)
    machine.drm(render(7100), fd=9)
    assert read()["gpu_percent"] == 10
    machine.drm(render(9000, client=22), fd=9)
    assert gpu_figures(read(0.01)) == gpu_figures(read()) == {}
    machine.drm(render(9400, client=22), fd=9)
    assert read()["gpu_percent"] == 40


@pytest.mark.parametrize("idle_fd", [3, 9])
def test_the_device_that_works_is_the_one(machine, read, idle_fd):
    """Both clients are number 21."""
    machine.sysfs({"drm/card0/gt_act_freq_mhz": 300})
    machine.sysfs({"hwmon/hwmon1/freq1_input": 2000000000}, "renderD129")
    machine.drm(f"{render(5)}; drm-total-system0: 900 MiB", idle_fd)
    for ms in (0, 500, 500):
        machine.drm(AMDGPU.replace("23", "21") + f"; drm-memory-vram: 1 MiB; "
                    f"drm-engine-gfx: {ms}000000 ns", node="renderD129")
        reading = read()
    assert (reading["engines"], reading["frequency_mhz"], reading["gpu_memory_bytes"]) == (
        {"gfx": 0}, 2000, MIB)


def test_display_controller_is_passed_over(machine, read):
    machine.drm("", fd=3, node="card0")
    machine.drm("", fd=4)
    machine.drm("", fd=5, node="card0")
    machine.sysfs({"devfreq/gpu/cur_freq": 432000000})
    assert read()["frequency_mhz"] == 432


def test_software_renderer_uses_no_device(machine, open_sampler):
    machine.drm(render(0))
    machine.sysfs({"gpu_busy_percent": 70})
    assert gpu_figures(open_sampler("llvmpipe (LLVM 15.0.6, 256 bits)")()) == {}


def test_counter_that_wraps_is_unknown_once(machine, read):
    machine.drm("")
    watts = []
    for microjoules in (4_000_000_000, 1_000_000, 4_000_000):
        machine.sysfs({"hwmon/hwmon0/energy1_input": microjoules})
        watts.append(read().get("power_w"))
    assert watts == [None, None, 3]


def test_odd_lines_are_skipped(machine, read):
    odd = ('no colon; :; drm-engine-: 5 ns; drm-engine-a"b: 5 ns; drm-engine-c: -5 ns;'
           f"drm-engine-d: 5 fortnights; drm-engine-{'e' * 99}: 5 ns;"
           "drm-engine-capacity-render: 0; drm-total-x: 99999999999999999999 MiB")
    machine.sysfs({"gpu_busy_percent": "N/A", "hwmon/hwmon0/in0_input": ""})
    for ms in (0, 100):
        machine.drm(f"{odd}; {render(ms)}")
        reading = read()
    assert gpu_figures(reading) == {"gpu_percent": 10, "gpu_idle_percent": 90, "source": "fdinfo",
                                    "engines": {"render": 10}}


def test_jumbled_fdinfo_gives_figures_in_range(machine, read):
    chance = random.Random(7)
    keys = ["engine-", "engine-capacity-", "cycles-", "total-cycles-", "curfreq-", "resident-"]
    for _ in range(100):
        machine.drm(I915 + "".join(
            f"; drm-{chance.choice(keys)}e{chance.randrange(24)}: "
            f"{chance.getrandbits(chance.randrange(70))} {chance.choice(['', 'ns', 'MiB', 'x'])}"
            for _ in range(chance.randrange(300))))
        reading = read(chance.choice([0, 1e-9, 1]))
        assert all(0 <= percent <= 100 for percent in reading.get("engines", {}).values())
        assert reading.get("gpu_memory_bytes", 0) < 1 << 63


def test_cpu_and_resident_memory(machine, read):
    read()
    machine.process(4242, user_ticks=3 * TICKS, system_ticks=TICKS // 2, pages=2000)
    reading = read(2)
    assert (reading["cpu_user_percent"], reading["cpu_system_percent"],
            reading["resident_bytes"]) == (150, 25, 2000 * PAGE)


@pytest.mark.parametrize("change", [{"pages": 0}, {"started": 78}], ids=["zombie", "reused_id"])
def test_process_that_has_ended(machine, read, change):
    assert read()["alive"]
    machine.process(4242, **change)
    assert read() == {"alive": False, "frame": 0, "start_ns": 0, "end_ns": 0}


def test_real_process(open_sampler):
    def used_s():
        return sum(resource.getrusage(resource.RUSAGE_SELF)[:2])
    read = open_sampler(pid=os.getpid(), env={})
    before_s = used_s()
    read()
    start_s = used_s()
    while used_s() < start_s + 0.2:
        pass
    reading = read(1)
    read_s = (reading["cpu_user_percent"] + reading["cpu_system_percent"]) / 100
    assert 0.2 - 4 / TICKS <= read_s <= used_s() - before_s + 4 / TICKS
    kib = re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    assert reading["resident_bytes"] == pytest.approx(int(kib) << 10, rel=0.25)

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as ended:
        read = open_sampler(pid=ended.pid, env={})
    assert not read()["alive"]
