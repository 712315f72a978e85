"""A real Chromium for the test devices, driven through DevTools by code that the product does not share."""

import itertools
import json
import os
import signal
import subprocess
import threading
from pathlib import Path
from typing import Any

import websocket

from pages import write_offline_browser


class Chromium:
    def __init__(self, root: Path, *more_flags: str) -> None:
        flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={root / 'chromium'}"]
        flags += ["--no-startup-window", "--disable-background-networking", "--disable-component-update"]
        flags += ["--disable-gpu", "--no-first-run"]
        # A page that follows one which was kept for going back gets no touch events.
        features = "ResamplingScrollEvents,BackForwardCache,OverscrollHistoryNavigation"
        flags += [f"--disable-features={features},WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        launcher = write_offline_browser(root, *flags, *more_flags, shell=True)
        self.process = subprocess.Popen([launcher], stderr=subprocess.PIPE, start_new_session=True)
        assert self.process.stderr
        address = next(line for line in self.process.stderr if b"ws://" in line).split()[-1].decode()
        threading.Thread(target=self.process.stderr.read, daemon=True).start()
        self.port = address.split(":")[2].split("/")[0]
        self.link = websocket.create_connection(
            address, suppress_origin=True, http_no_proxy=["*"], timeout=30, skip_utf8_validation=True
        )
        self.ids = itertools.count(1)
        self.lock = threading.Lock()

    def ask(self, method: str, session: str = "", **params: object) -> Any:
        with self.lock:
            message = {"id": next(self.ids), "method": method, "params": params}
            self.link.send(json.dumps(message | ({"sessionId": session} if session else {})))
            while (reply := json.loads(self.link.recv())).get("id") != message["id"]:
                pass
            return reply.get("result")

    def stop(self) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Tab:
    """A page with a touch screen."""

    def __init__(self, browser: Chromium) -> None:
        self.browser = browser
        self.target = browser.ask("Target.createTarget", url="about:blank", newWindow=True)["targetId"]
        self.session = browser.ask("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        self.ask("Emulation.setTouchEmulationEnabled", enabled=True, maxTouchPoints=5)
        self.ask("Emulation.setFocusEmulationEnabled", enabled=True)

    def ask(self, method: str, **params: object) -> Any:
        return self.browser.ask(method, self.session, **params)

    def resize(self, width: float, height: float, density: float) -> None:
        size = {"width": round(width), "height": round(height)}
        self.ask("Emulation.setDeviceMetricsOverride", **size, deviceScaleFactor=density, mobile=True)

    def evaluate(self, expression: str) -> Any:
        """None while the page is being replaced."""
        reply = self.ask("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        return reply and reply["result"].get("value")

    def close(self) -> None:
        self.browser.ask("Target.closeTarget", targetId=self.target)
