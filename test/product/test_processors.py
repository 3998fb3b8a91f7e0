"""libfips on i386 and, under qemu, on aarch64, against the fake driver built for each."""

import fcntl
import json
import platform

import pytest

import harness
from cpu.runs import named
from fake import scripted

pytestmark = [pytest.mark.skipif(platform.machine() != "x86_64", reason="cross-builds from x86-64"),
              pytest.mark.skipif(harness.is_sanitized(), reason="cross-builds are not sanitized")]

SCENARIOS = [("plain", {}), ("random_in_turns", {"seed": 1, "threads": 3}),
             ("random_in_turns", {"seed": 2})]


def cross_build(triplet, family, *targets):
    compiler = harness.need_program(f"{triplet}-gcc")
    folder = harness.BUILD / "cross" / family
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "cross.ini", "a") as description:
        fcntl.flock(description, fcntl.LOCK_EX)  # other test processes want the same build
        steps = [["ninja", "-C", folder, *targets]]
        if not (folder / "build.ninja").exists():
            description.truncate(0)
            print(f"[binaries]\nc = '{compiler}'\n[host_machine]\nsystem = 'linux'\n"
                  f"cpu_family = '{family}'\ncpu = '{family}'\nendian = 'little'",
                  file=description, flush=True)
            steps.insert(0, ["meson", "setup", folder, harness.SOURCE, "--cross-file",
                             description.name, "-Dcommand=false", "-Dwerror=true",
                             "-Ddebug=false"])
        for step in steps:
            result = harness.run(*step, timeout=1200)
            assert result.returncode == 0, result.stdout + result.stderr
    return folder


@pytest.fixture(scope="module")
def i386():
    harness.need_built("../platforms/libfips32.so")
    return cross_build("i686-linux-gnu", "x86", "test/fake/fake-workload", "test/product/by-name",
                       "test/product/bare-calls")


@pytest.fixture(scope="module")
def aarch64():
    folder = cross_build("aarch64-linux-gnu", "aarch64", "libfips.so", "test/fake/fake-workload",
                         "test/product/by-name", "test/product/bare-calls")
    return folder, [harness.need_program("qemu-aarch64"), "-L", "/usr/aarch64-linux-gnu",
                    "-E", f"LD_PRELOAD={folder}/libfips.so"]


def workload(folder, scenario, settings):
    return [folder / "test/fake/fake-workload", *scripted.command(scenario, **settings)[1:]]


def assert_exact(profiled):
    scripted.Run(**vars(profiled), truth=scripted.Truth.parse(profiled.stdout)).assert_exact()


def under_qemu(tmp_path, qemu, command, method):
    variables = {"LD_PRELOAD": "", "FIPS_METHOD": method, "FIPS_RUN": "qemu"}
    return harness.preload(tmp_path / "capture", *qemu, *command, env=variables)


@scripted.each_method
@pytest.mark.parametrize("scenario, settings", SCENARIOS)
def test_64_bit_script_starts_a_32_bit_game(profile, i386, method, scenario, settings):
    profiled = profile("sh", "-c", 'env true && "$@"', "sh", *workload(i386, scenario, settings),
                       options=("--sample", "1", "--method", method, "--interval", "0", "-v"))
    assert_exact(profiled)
    # The launcher's findings repeat the command that was typed, which a capture does not hold.
    final = profiled.stderr.replace(" sh ...\n", " fake-workload ...\n")
    assert final.split() == harness.run(harness.FIPS, "report", profiled.capture).stdout.split()


def test_32_bit_game_is_reported_after_a_kill(profile, i386):
    profiled = profile(i386 / "test/product/by-name", "kill", status=-9)
    assert harness.final_reports(profiled.stderr)
    assert profiled.report["counters"]["draw_calls"] == 10


@scripted.each_method
@pytest.mark.parametrize("scenario, settings", SCENARIOS)
def test_aarch64(tmp_path, aarch64, method, scenario, settings):
    folder, qemu = aarch64
    assert_exact(under_qemu(tmp_path, qemu, workload(folder, scenario, settings), method))


def test_aarch64_dlsym(tmp_path, aarch64):
    folder, qemu = aarch64
    profiled = under_qemu(tmp_path, qemu, [folder / "test/product/by-name"], "auto")
    assert profiled.report["counters"]["draw_calls"] == 10


def assert_bare_calls_are_listed(profiled):
    calls = named(profiled.capture, "call")
    for name in "glMapGrid2d", "glMap2f", "glGetTextureHandleARB":
        assert calls[name]["calls"] == pytest.approx(1)


def test_aarch64_calls_with_no_hooks(tmp_path, aarch64):
    folder, qemu = aarch64
    assert_bare_calls_are_listed(
        under_qemu(tmp_path, qemu, [folder / "test/product/bare-calls"], "auto"))


def test_32_bit_calls_with_no_hooks_and_samples(profile, i386):
    profiled = profile(i386 / "test/product/bare-calls")
    assert_bare_calls_are_listed(profiled)
    harness.need(profiled.report["sampling"]["state"] == "on", "perf_event_open")
    # Its frames are on the fake driver's clock, so no sample falls in one.
    records = [json.loads(line) for line in profiled.capture.read_text().splitlines()]
    names = {record["id"]: record["name"] for record in records if record["type"] == "function"}
    pairs = [number for record in records for number in record.get("stacks", [])]
    stacks = [()]
    for caller, function in zip(pairs[::2], pairs[1::2]):
        stacks.append((*stacks[caller], names[function]))
    assert ("main", "spin") in stacks
