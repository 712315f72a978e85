"""The real Appium and Selenium Grid, on ports of their own, with a phone-sized Chromium behind each."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pages import ROOT

APPIUM = ROOT / "lab/webdriver/node_modules/.bin/appium"
PHONE = {"deviceMetrics": {"width": 402, "height": 874, "pixelRatio": 3, "touch": True, "mobile": True}}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def ask(url: str, body: object = None, method: str | None = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json; charset=utf-8"}, method=method)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as reply:
        return json.load(reply)["value"]


def chromedriver() -> str:
    found = shutil.which("chromedriver")
    assert found, "chromedriver is missing: scripts/setup.sh servers"
    return found


def chrome_capabilities(browser: Path) -> dict[str, Any]:
    arguments = ["--headless", "--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    arguments += ["--no-sandbox"] if os.geteuid() == 0 else []
    options = {"binary": str(browser), "args": arguments, "mobileEmulation": PHONE}
    return {"browserName": "chrome", "goog:chromeOptions": options}


def appium_capabilities(browser: Path) -> dict[str, Any]:
    return chrome_capabilities(browser) | {
        "platformName": "linux" if os.uname().sysname == "Linux" else "mac",
        "appium:automationName": "Chromium",
        "appium:executable": chromedriver(),
        "appium:autodownloadEnabled": False,
        "appium:chromedriverPort": free_port(),
    }


class Server:
    """A program, with all that it starts."""

    def __init__(self, words: list[str | Path], port: int, log: Path, env: dict[str, str] | None = None) -> None:
        self.url = f"http://127.0.0.1:{port}"
        self.log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                words, stdout=output, stderr=output, env=os.environ | (env or {}), start_new_session=True
            )

    def wait(self, is_ready: Callable[[Any], object] = lambda status: status["ready"]) -> None:
        deadline = time.monotonic() + 120
        while True:
            with suppress(OSError):
                if is_ready(ask(f"{self.url}/status")):
                    return
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)

    def stop(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def start_appium(folder: Path) -> Server:
    port = free_port()
    words: list[str | Path] = [APPIUM, "--address", "127.0.0.1", "--port", str(port), "--log-level", "error"]
    server = Server(words, port, folder / "appium.log", {"APPIUM_HOME": str(ROOT / "lab/webdriver")})
    server.wait()
    return server


class Grid:
    """A hub, and nodes that each take one session at a time."""

    def __init__(self, folder: Path, nodes: int) -> None:
        bus = [f"--{way}-events=tcp://127.0.0.1:{free_port()}" for way in ("publish", "subscribe")]
        driver = [
            "display-name=Chrome",
            'stereotype={"browserName": "chrome"}',
            f"webdriver-executable={chromedriver()}",
        ]

        def start(role: str, *options: str) -> Server:
            port = free_port()
            java = ["java", "-Xmx256m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", f"{ROOT}/.jars/grid/*"]
            own = [role, "--host", "127.0.0.1", "--port", str(port), "--tracing", "false"]
            flags = [word for flag in bus for word in flag.split("=")]
            words: list[str | Path] = [*java, "org.openqa.selenium.grid.Main", *own, *flags, *options]
            return Server(words, port, folder / f"{role}-{port}.log")

        self.hub = start("hub", "--session-retry-interval", "50")
        self.url = self.hub.url
        options = ["--detect-drivers", "false", "--selenium-manager", "false", "--max-sessions", "1"]
        options += ["--register-cycle", "1", "--grid-url", self.url, "--driver-configuration", *driver]
        self.nodes = [start("node", *options) for _ in range(nodes)]
        try:
            self.hub.wait(lambda status: sum(node["availability"] == "UP" for node in status["nodes"]) == nodes)
        except AssertionError:
            self.stop()
            raise

    def stop(self) -> None:
        for server in [*self.nodes, self.hub]:
            server.stop()
