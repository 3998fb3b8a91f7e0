"""Drives Firefox through Marionette, which is built into it, with a few of Selenium's methods."""

import json
import os
import signal
import socket
import subprocess
import time

# A fresh profile would otherwise call home.
PREFERENCES = {
    "marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "dom.push.connection.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False, "toolkit.telemetry.server": "",
    "extensions.update.enabled": False, "browser.region.network.url": "",
    "browser.newtabpage.enabled": False, "browser.startup.page": 0, "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False}


class Firefox:
    def __init__(self, program, profile):
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env={"PATH": os.environ["PATH"], "HOME": profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
                 "MOZ_CRASHREPORTER_DISABLE": "1"},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
        self.port_file = profile / "MarionetteActivePort"
        self.stream = None

    def connect(self):
        deadline = time.monotonic() + 120
        while not (self.port_file.exists() and self.port_file.read_text()):
            assert self.process.poll() is None and time.monotonic() < deadline, "no Firefox"
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(self.port_file.read_text())), 120) as link:
            self.stream = link.makefile("rwb")
        self.receive()
        self.send("NewSession")
        self.send("SetWindowRect", width=1240, height=1600)

    def quit(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        if self.stream:
            self.stream.close()

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) not in b":":
            length += byte
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def get(self, url):
        self.send("Navigate", url=url)

    def execute_script(self, script, *arguments):
        return self.send("ExecuteScript", script=script, args=arguments)

    def execute(self, command, arguments):
        self.send({"actions": "PerformActions", "switchToFrame": "SwitchToFrame"}[command],
                  **arguments)
