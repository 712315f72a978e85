"""The real Chromium behind the sample app's WebView. It starts when one is first shown."""

import json
import socket
import time
from pathlib import Path
from typing import Any

from android.adbd import in_background
from chromium import Chromium, Tab

TOUCH_TYPES = {0: "touchStart", 1: "touchEnd", 2: "touchMove", 3: "touchCancel"}


class WebBridge:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.browser: Chromium | None = None
        self.page: Tab | None = None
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

    def show(self, address: str, pid: int, width: float, height: float, density: float) -> None:
        self.browser = self.browser or Chromium(self.root)
        fresh = self.page is None
        self.page = self.page or Tab(self.browser)
        self.page.resize(width, height, density)
        if fresh:
            self.page.ask("Page.navigate", url=address)
        if pid:
            self.socket_file = self.root / f"sockets/webview_devtools_remote_{pid}"
            self.socket_file.write_text(self.browser.port)

    def touch(self, action: int, x: float, y: float, milliseconds: int) -> None:
        if action == 0:
            self.epoch = time.time() - milliseconds / 1000
        if self.page and action in TOUCH_TYPES:
            points = [{"x": x, "y": y}] if action in (0, 2) else []
            self.page.ask(
                "Input.dispatchTouchEvent",
                type=TOUCH_TYPES[action],
                touchPoints=points,
                timestamp=self.epoch + milliseconds / 1000,
            )

    def close(self) -> None:
        self.socket_file.unlink(missing_ok=True)
        if self.page:
            self.page.close()
            self.page = None

    def evaluate(self, expression: str) -> Any:
        """For tests, which judge by the page's own record."""
        return self.page and self.page.evaluate(expression)

    def stop(self) -> None:
        if self.browser:
            self.browser.stop()
