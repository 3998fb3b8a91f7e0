"""The sampler on a stand-in for NVIDIA's library."""

import pytest

from usage.machine import MIB

GEFORCE = "NVIDIA GeForce RTX 3080/PCIe/SSE2"
UNKNOWN = 2**64 - 1


@pytest.fixture
def nvidia(machine, open_sampler):
    machine.open(7, "/dev/nvidiactl")
    machine.open(8, "/dev/nvidia0")
    machine.open(9, "/dev/nvidia-modeset")
    machine.drm("drm-driver: nvidia-drm; drm-client-id: 3", fd=10, node="card1")
    machine.nvml(minor=[0], rates=[80, 33], clock=[1710], other_clock=[9501], power=[215500],
                 memory=[10240 * MIB, 4096 * MIB, 6144 * MIB])
    return machine


def test_figures_of_the_process(nvidia, read):
    others = [number for pid in range(100, 150) for number in (pid, MIB)]
    nvidia.nvml(processes=[*others, 4242, 5000 * MIB], samples=[4242, 10, 99, 99, 99, 99])
    read()
    nvidia.nvml(samples=[4242, 10, 99, 99, 99, 99, 4242, 20, 30, 10, 0, 4, 100, 20, 45, 1, 2, 3,
                         4242, 30, 40, 20, 2, 0])
    assert read().items() >= {
        "gpu_percent": 35, "gpu_idle_percent": 20, "frequency_mhz": 1710, "power_w": 215.5,
        "gpu_memory_bytes": 5000 * MIB, "source": "nvml",
        "engines": {"sm": 35, "mem": 15, "enc": 1, "dec": 2}}.items()
    assert len(nvidia.nvml_callers()) == 1


def test_periods_without_a_sample(nvidia, read):
    nvidia.nvml(processes=[4242, UNKNOWN], samples=[4242, 10, 60, 0, 0, 0])
    assert [read(seconds)["gpu_percent"] for seconds in (1, 0.1, 0.1, 2)] == [60, 60, 60, 0]
    assert "gpu_memory_bytes" not in read()


@pytest.mark.parametrize("answers", [{}, {"processes": [9, MIB], "samples": [9, 1, 5, 5, 5, 5]}],
                         ids=["unsupported", "container"])
def test_figures_of_the_whole_device(nvidia, read, answers):
    nvidia.nvml(**answers)
    reading = read()
    assert (reading["gpu_percent"], reading["gpu_memory_bytes"]) == (80, 6144 * MIB)
    assert "engines" not in reading


def test_mig_has_no_load(nvidia, read):
    (nvidia.root / "nvml/0.rates").unlink()
    reading = read()
    assert reading["frequency_mhz"] == 1710 and "source" not in reading


@pytest.mark.parametrize("minor, processes, mhz", [
    (0, [], 900), (1, [], None), (1, [4242, MIB], 900)],
    ids=["only_one_open", "cannot_tell", "listed"])
def test_two_gpus(nvidia, read, minor, processes, mhz):
    """Indices are not minor numbers."""
    nvidia.nvml(0, minor=[1])
    nvidia.nvml(1, minor=[0], clock=[900], processes=processes)
    nvidia.open(11, f"/dev/nvidia{minor}")
    assert read().get("frequency_mhz") == mhz


def test_work_moves_to_the_second_gpu(nvidia, read):
    nvidia.open(11, "/dev/nvidia1")
    nvidia.nvml(0, processes=[4242, 2 * MIB], samples=[4242, 50, 1, 0, 0, 0])
    nvidia.nvml(1, minor=[1], processes=[])
    assert read(1).items() >= {"gpu_percent": 1, "gpu_memory_bytes": 2 * MIB}.items()
    nvidia.nvml(1, processes=[4242, 4000 * MIB], samples=[4242, 10, 95, 0, 0, 0])
    assert read(1).items() >= {"gpu_percent": 95, "gpu_memory_bytes": 4000 * MIB}.items()


def test_samples_without_a_process_list_keep_the_devices_memory(nvidia, read):
    nvidia.nvml(samples=[4242, 10, 60, 0, 0, 0])
    for reading in read(0.1), read(0.1), read(0.1):
        assert (reading["gpu_percent"], reading["gpu_memory_bytes"]) == (60, 6144 * MIB)


@pytest.mark.parametrize("renderer, mhz", [
    (GEFORCE, 1710), ("Quadro K620/PCIe/SSE2", 1710), ("Mesa Intel(R) UHD Graphics", 450),
    ("llvmpipe", None)])
def test_laptop_with_both_devices_open(nvidia, open_sampler, renderer, mhz):
    nvidia.drm("drm-driver: i915; drm-client-id: 1")
    nvidia.sysfs({"drm/card0/gt_act_freq_mhz": 450})
    assert open_sampler(renderer)().get("frequency_mhz") == mhz
    assert bool(nvidia.nvml_callers()) == (mhz == 1710)


def test_not_loaded_for_a_process_without_the_device(nvidia, read):
    nvidia.close(8)
    assert "source" not in read()
    assert nvidia.nvml_callers() == []


def test_driver_that_does_not_start_is_tried_once(nvidia, read):
    (nvidia.root / "nvml/0.minor").unlink()
    assert "source" not in read() and "source" not in read()
    assert len(nvidia.nvml_callers()) == 1


def test_library_that_does_not_load(nvidia, open_sampler, tmp_path):
    (tmp_path / "libnvidia-ml.so.1").write_text("not a library")
    reading = open_sampler(env={**nvidia.env, "LD_LIBRARY_PATH": tmp_path})()
    assert reading["alive"] and "source" not in reading
