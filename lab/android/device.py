"""Starts the test device's parts, and gives tests a hand on them."""

import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from android.adbd import Adbd, in_background
from android.build import JARS, QUICK_JVM, build
from android.services import Services
from android.web_bridge import WebBridge

PROGRAMS = [
    "am",
    "app_process",
    "appops",
    "cmd",
    "content",
    "dumpsys",
    "getprop",
    "input",
    "lab",
    "logcat",
    "pidof",
    "pkill",
    "pm",
    "screencap",
    "settings",
    "uiautomator",
    "wm",
]
# An app is debuggable if a test has made its folder.
RUN_AS = """#!/bin/sh
cd {data}/"$1" 2>/dev/null || {{ echo "run-as: package not debuggable: $1" >&2; exit 1; }}
shift
exec "$@"
"""
# GNU tar passes over a socket, where Android's fails.
TAR = """#!/bin/bash
{ said=$(/bin/tar "$@" 2>&1 >&3); } 3>&1 || { echo "$said" >&2; exit 1; }
[[ $said != *"socket ignored"* ]] || { echo "tar: unknown file type '140000'" >&2; exit 1; }
"""
OPENED = [
    "java.lang",
    "java.lang.reflect",
    "java.io",
    "java.net",
    "java.nio",
    "java.security",
    "java.text",
    "java.util",
    "jdk.internal.access",
]


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 30
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the test device did not get there")
        time.sleep(0.02)


def start_framework(root: Path) -> tuple[subprocess.Popen[str], int]:
    """Runs the apps, the agent and the kit under Robolectric. Gives the port for commands."""
    settings = {
        "lab.root": root,
        "java.io.tmpdir": root,
        "robolectric.offline": "true",
        "robolectric.dependency.dir": JARS,
        "robolectric.useRealAni": "true",
        "robolectric.useRealScrolling": "true",
    }
    # The quick compiler's usual 48 MB for code runs out after a few minutes of Compose, which ends the JVM.
    command = ["java", *QUICK_JVM, "-Xmx1500m", "-XX:ReservedCodeCacheSize=256m", "-cp", build()]
    command += [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in OPENED]
    command += [f"-D{name}={value}" for name, value in settings.items()]
    framework = subprocess.Popen(
        [*command, "org.junit.runner.JUnitCore", "dev.tapsight.lab.DeviceRun"],
        cwd=root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    output = framework.stdout
    assert output
    said = []
    for line in output:
        if line.lstrip(".").startswith("commands "):
            in_background(lambda: sys.stderr.writelines(output))
            return framework, int(line.split()[1])
        said.append(line)
    raise RuntimeError("Robolectric did not start:\n" + "".join(said))


class AndroidDevice:
    """`root` is an empty folder. Call `stop` at the end."""

    def __init__(self, root: Path) -> None:
        self.root = root = root.resolve()
        for folder in ["bin", "data/local/tmp", "proc/net", "proc/sys/kernel/random", "sdcard", "sockets"]:
            (root / folder).mkdir(parents=True)
        for name in PROGRAMS:
            words = shlex.join([sys.executable, "-SI", str(Path(__file__).with_name("command.py")), name])
            (root / "bin" / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
            (root / "bin" / name).chmod(0o755)
        for name, script in {"run-as": RUN_AS.format(data=shlex.quote(str(root / "data/data"))), "tar": TAR}.items():
            (root / "bin" / name).write_text(script)
            (root / "bin" / name).chmod(0o755)
        (root / "bin/sync").symlink_to("/bin/true")  # The real one would flush this machine's disks.
        self.new_boot_id()
        self.web = WebBridge(root)
        self.framework, port = start_framework(root)
        self.services = Services(
            root, {"PATH": f"{root}/bin:/usr/bin:/bin", "LAB_COMMANDS": str(port), "LANG": "C.UTF-8"}
        )
        self.adbd = Adbd(self.services.find)
        self.serial = f"127.0.0.1:{self.adbd.port}"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.server_port: int = free.getsockname()[1]
        self.settings = {"ANDROID_ADB_SERVER_PORT": str(self.server_port), "ANDROID_SERIAL": self.serial}
        # The server must not look for real devices, emulators or network services.
        self.quiet_adb = {"ADB_MDNS": "0", "ADB_EMU": "0", "ADB_USB": "0", "HOME": str(root), "TMPDIR": str(root)}
        self.start_server()
        self.plug_in()

    def adb(self, *words: str) -> subprocess.CompletedProcess[bytes]:
        """Runs the real adb program against this device."""
        environment = {"PATH": os.environ["PATH"], **self.settings, **self.quiet_adb}
        return subprocess.run(
            ["adb", *words], env=environment, capture_output=True, stdin=subprocess.DEVNULL, timeout=60
        )

    def start_server(self) -> None:
        program = shutil.which("adb") or sys.exit("adb is not installed: scripts/setup.sh test")
        self.server = subprocess.Popen(
            [program, "-L", f"tcp:{self.server_port}", "nodaemon", "server"],
            env=self.quiet_adb,
            stderr=subprocess.DEVNULL,
        )
        wait_for(self.server_listens)

    def server_listens(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.server_port)) == 0

    def kill_server(self) -> None:
        if self.server.poll() is None:
            self.server.kill()
            self.server.wait()
        elif self.server_listens():  # A client has started one in its place.
            self.adb("kill-server")
            wait_for(lambda: not self.server_listens())

    def plug_in(self, mode: str = "device") -> None:
        self.unplug()
        self.adbd.mode = mode
        self.adbd.listen()
        connecting = in_background(lambda: self.adb("connect", self.serial))
        wait_for(lambda: f"{self.serial}\t{mode}".encode() in self.adb("devices").stdout)
        connecting.join(None if mode == "device" else 0)

    def unplug(self) -> None:
        self.adb("disconnect", self.serial)
        wait_for(lambda: self.serial.encode() not in self.adb("devices").stdout)

    def new_boot_id(self) -> None:
        (self.root / "proc/sys/kernel/random/boot_id").write_text(f"{uuid.uuid4()}\n")

    def reboot(self) -> None:
        self.unplug()
        self.lab("kill-agent")
        self.lab("reset")
        self.new_boot_id()
        self.plug_in()

    def lab(self, *words: object) -> str:
        """Runs the device's `lab` command, not through adb."""
        command = [str(self.root / "bin/lab"), *map(str, words)]
        return subprocess.run(
            command, env=self.services.environment, check=True, stdout=subprocess.PIPE, text=True, timeout=60
        ).stdout

    def record(self) -> Any:
        return json.loads(self.lab("record"))

    def stop(self) -> None:
        self.kill_server()
        self.framework.kill()
        self.framework.wait()
        self.web.stop()
