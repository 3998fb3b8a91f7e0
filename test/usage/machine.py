"""An invented /proc and /sys, and the state of the stand-in NVML."""

import os

import harness

PAGE = os.sysconf("SC_PAGESIZE")
TICKS = os.sysconf("SC_CLK_TCK")
SECOND = 10**9
MIB = 1 << 20


class Machine:
    def __init__(self, root):
        self.root = root
        self.pid = None
        (root / "nvml").mkdir(parents=True)
        self.env = {"FIPS_SYSTEM_ROOT": root, "NVML_STATE": root / "nvml",
                    "LD_LIBRARY_PATH": harness.need_built("usage/libnvidia-ml.so.1").parent}

    def write(self, path, content):
        """Whole, for a reader that may come at any time."""
        path = self.root / path
        path.parent.mkdir(parents=True, exist_ok=True)
        (self.root / "new").write_text(f"{content}\n")
        (self.root / "new").replace(path)

    def process(self, pid, user_ticks=0, system_ticks=0, pages=1000, started=77):
        self.pid = pid
        self.write(f"proc/{pid}/stat", f"{pid} (a) 1 (b) S 1 2 3 0 -1 4 5 6 7 8 {user_ticks} "
                   f"{system_ticks} 900 901 20 0 9 0 {started} 123456 {pages}")
        self.write(f"proc/{pid}/statm", f"99999 {pages} 3 4 0 5 0")

    def open(self, fd, target, info=""):
        """`info` has ';' between its lines."""
        lines = ["pos: 0", "flags: 02100002", "mnt_id: 26", "ino: 685", *info.split(";")]
        self.write(f"proc/{self.pid}/fdinfo/{fd}",
                   "\n".join(line.strip().replace(": ", ":\t", 1) for line in lines))
        link = self.root / f"proc/{self.pid}/fd/{fd}"
        link.parent.mkdir(exist_ok=True)
        (self.root / "link").symlink_to(target)
        (self.root / "link").replace(link)

    def drm(self, info, fd=5, node="renderD128"):
        self.open(fd, f"/dev/dri/{node}", info)

    def close(self, fd):
        (self.root / f"proc/{self.pid}/fd/{fd}").unlink()
        (self.root / f"proc/{self.pid}/fdinfo/{fd}").unlink()

    def sysfs(self, files, node="renderD128"):
        """As in Linux, a device's nodes are folders in it, each with a link back."""
        device = self.root / f"sys/devices/of-{node}"
        if not device.exists():
            (device / "drm" / node).mkdir(parents=True)
            (device / "drm" / node / "device").symlink_to("../..")
            (self.root / "sys/class/drm").mkdir(parents=True, exist_ok=True)
            (self.root / "sys/class/drm" / node).symlink_to(device / "drm" / node)
        for path, value in files.items():
            self.write(device / path, value)

    def nvml(self, device=0, **answers):
        for question, numbers in answers.items():
            self.write(f"nvml/{device}.{question}", " ".join(map(str, numbers)))

    def nvml_callers(self):
        callers = self.root / "nvml/callers"
        return [int(pid) for pid in callers.read_text().split()] if callers.exists() else []
