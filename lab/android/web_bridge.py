"""The real Chromium behind the sample app's WebView. It starts when one is first shown."""

import itertools
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path
from typing import Any

import websocket

from android.adbd import in_background
from pages import write_offline_browser

TOUCH_TYPES = {0: "touchStart", 1: "touchEnd", 2: "touchMove", 3: "touchCancel"}


class WebBridge:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.browser: subprocess.Popen[bytes] | None = None
        self.ids = itertools.count(1)
        self.page: dict[str, str] = {}
        self.socket_file = root / "sockets/none"
        self.listener = socket.create_server(("127.0.0.1", 0))
        (root / "web-bridge").write_text(str(self.listener.getsockname()[1]))
        in_background(self.serve)

    def serve(self) -> None:
        while True:
            view, _ = self.listener.accept()
            with view, view.makefile() as lines:
                for line in lines:
                    verb, *arguments = json.loads(line)
                    getattr(self, verb)(*arguments)
                    view.sendall(b"!")
                    if verb == "close":
                        break

    def start_browser(self) -> None:
        profile = self.root / "chromium"
        flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={profile}", "--no-startup-window"]
        flags += ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--no-first-run"]
        flags += ["--disable-features=ResamplingScrollEvents"] + (["--no-sandbox"] if os.geteuid() == 0 else [])
        launcher = write_offline_browser(self.root, *flags)
        self.browser = subprocess.Popen([launcher], stderr=subprocess.PIPE, start_new_session=True)
        assert self.browser.stderr
        address = next(line for line in self.browser.stderr if b"ws://" in line).split()[-1].decode()
        in_background(self.browser.stderr.read)
        self.port = address.split(":")[2].split("/")[0]
        self.link = websocket.create_connection(address, suppress_origin=True, http_no_proxy=["*"], timeout=30)

    def ask(self, method: str, **params: object) -> Any:
        message = {"id": next(self.ids), "method": method, "params": params}
        self.link.send(
            json.dumps(message if method.startswith("Target.") else message | {"sessionId": self.page["session"]})
        )
        while (reply := json.loads(self.link.recv())).get("id") != message["id"]:
            pass
        return reply.get("result")

    def show(self, address: str, pid: int, width: float, height: float, density: float) -> None:
        if self.browser is None:
            self.start_browser()
        fresh = not self.page
        if fresh:
            target = self.ask("Target.createTarget", url="about:blank")["targetId"]
            self.page = {
                "target": target,
                "session": self.ask("Target.attachToTarget", targetId=target, flatten=True)["sessionId"],
            }
            self.ask("Emulation.setTouchEmulationEnabled", enabled=True)
            self.ask("Emulation.setFocusEmulationEnabled", enabled=True)
        self.ask(
            "Emulation.setDeviceMetricsOverride",
            width=round(width),
            height=round(height),
            deviceScaleFactor=density,
            mobile=True,
        )
        if fresh:
            self.ask("Page.navigate", url=address)
        if pid:
            self.socket_file = self.root / f"sockets/webview_devtools_remote_{pid}"
            self.socket_file.write_text(self.port)

    def touch(self, action: int, x: float, y: float, milliseconds: int) -> None:
        if action == 0:
            self.epoch = time.time() - milliseconds / 1000
        if action in TOUCH_TYPES:
            points = [{"x": x, "y": y}] if action in (0, 2) else []
            self.ask(
                "Input.dispatchTouchEvent",
                type=TOUCH_TYPES[action],
                touchPoints=points,
                timestamp=self.epoch + milliseconds / 1000,
            )

    def close(self) -> None:
        self.socket_file.unlink(missing_ok=True)
        if self.page:
            self.ask("Target.closeTarget", targetId=self.page["target"])
            self.page = {}

    def evaluate(self, expression: str) -> Any:
        """For tests, which judge by the page's own record."""
        return self.ask("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def stop(self) -> None:
        if self.browser:
            os.killpg(self.browser.pid, signal.SIGKILL)
            self.browser.wait()
