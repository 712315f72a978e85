"""The two browsers of one job: the product's, which is only read here, and a plain one."""

import itertools
import json
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import websocket

from chromium import Chromium
from pages import write_offline_browser
from probe.build import build as build_probe
from product import Product


class PageError(Exception):
    """A page is not in the state that the judge needs, so the episode has no verdict."""


def comes_true(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return True


class RunningChromium(Chromium):
    """A second DevTools client for a browser that the product started."""

    def __init__(self, port_file: Path) -> None:
        port, path = port_file.read_text().split()
        self.link = websocket.create_connection(
            f"ws://127.0.0.1:{port}{path}",
            suppress_origin=True,
            http_no_proxy=["*"],
            timeout=30,
            skip_utf8_validation=True,
        )
        self.ids = itertools.count(1)
        self.lock = threading.Lock()


class Page:
    def __init__(self, browser: Chromium, session: str) -> None:
        self.browser = browser
        self.session = session

    def read(self, expression: str) -> Any:
        reply = self.browser.ask("Runtime.evaluate", self.session, expression=expression, returnByValue=True)
        if not reply or "exceptionDetails" in reply:
            raise PageError(f"{expression}: {reply and reply['result'].get('description')}")
        return reply["result"].get("value")

    def recorder(self, method: str, *arguments: object) -> Any:
        return self.read(f"recorder.{method}(...{json.dumps(arguments)})")

    def wait_for(self, expression: str) -> None:
        def holds() -> bool:
            try:
                return bool(self.read(f"Boolean({expression})"))
            except PageError:  # The document is being replaced.
                return False

        if not comes_true(holds, 20):
            raise PageError(f"{expression} did not come true")


class Browsers:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.product = Product(binary, folder / "product")
        write_offline_browser(folder / "product", "--remote-debugging-port=0", shell=True)
        self.product("open", "about:blank")
        [port_file] = (folder / "product/home").glob("*/profiles/*/DevToolsActivePort")
        self.driven = RunningChromium(port_file)
        self.plain = Chromium(folder)

    def open(self, url: str) -> Page:
        self.product("open", url, "--fresh")
        if not comes_true(lambda: len(self.driven_pages()) == 1, 10):
            raise PageError("the page that `open` replaced did not close")
        [target] = self.driven_pages()
        return Page(self.driven, self.driven.ask("Target.attachToTarget", targetId=target, flatten=True)["sessionId"])

    def driven_pages(self) -> list[str]:
        targets = self.driven.ask("Target.getTargets")["targetInfos"]
        return [target["targetId"] for target in targets if target["type"] == "page"]

    def stop(self) -> None:
        self.driven.link.close()
        self.product.call("daemon", "stop", "--all")
        self.plain.stop()


class WebViewBrowsers(Browsers):
    """The product's browser is the one behind a WebView, on the built-in Android device."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.product = Product(binary, folder / "product")
        self.product.env["TAPSIGHT_DEVICE"] = "jvm"
        write_offline_browser(folder / "product", "--remote-debugging-port=0", shell=True)
        self.product("app", "install", build_probe())

    def open(self, url: str) -> Page:
        self.product("app", "clear", "dev.tapsight.probe")
        self.product("app", "launch", "dev.tapsight.probe/.Screens$FullPage", "--arg", f"url={url}")
        [port_file] = Path(self.product.env["TAPSIGHT_HOME"]).rglob("DevToolsActivePort")
        self.driven = RunningChromium(port_file)
        [target] = (
            info["targetId"]
            for info in self.driven.ask("Target.getTargets")["targetInfos"]
            if info["url"].startswith("http")
        )
        return Page(self.driven, self.driven.ask("Target.attachToTarget", targetId=target, flatten=True)["sessionId"])

    def stop(self) -> None:
        self.product.call("daemon", "stop", "--all")
