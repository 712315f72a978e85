"""Speaks the state kit's protocol for a page. The kit itself needs UIKit."""

import json
import socketserver
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from chromium import Tab


class Kit:
    def __init__(self, path: str, tab: Tab, is_active: Callable[[], bool]) -> None:
        self.tab = tab
        self.is_active = is_active
        self.hold: threading.Timer | None = None
        answer = self.answer

        class Handler(socketserver.StreamRequestHandler):
            def handle(self) -> None:
                self.wfile.write(json.dumps(answer(json.loads(self.rfile.readline()))).encode() + b"\n")

        Path(path).unlink(missing_ok=True)
        self.server = socketserver.ThreadingUnixStreamServer(path, Handler)
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()

    def state(self) -> Any:
        return (self.tab.evaluate("kitState()") or {}) | {"active": self.is_active(), "held": self.hold is not None}

    def settle(self, seconds: float) -> Any:
        start = since = time.monotonic()
        state = self.state()
        while time.monotonic() - since < 0.25:
            if time.monotonic() - start > seconds:
                return state | {"unsettled": state.get("unsettled") or "the content keeps moving"}
            time.sleep(0.03)
            before, state = state, self.state()
            if state.get("unsettled") or state.get("busy") or state.get("scrollers") != before.get("scrollers"):
                since = time.monotonic()
        return state

    def set_hold(self, seconds: float | None) -> Any:
        if self.hold:
            self.hold.cancel()
        self.hold = None if seconds is None else threading.Timer(seconds, self.set_hold, [None])
        if self.hold:
            self.hold.daemon = True
            self.hold.start()
        call = "hold" if self.hold else "release"
        return {"holds": bool(self.tab.evaluate(f"window.tapsight && (tapsight.{call}(), true)"))}

    def answer(self, request: dict[str, Any]) -> Any:
        if request["do"] in ("hold", "release"):
            return self.set_hold(request["ms"] / 1000 if request["do"] == "hold" else None)
        return self.settle(request["ms"] / 1000) if request["do"] == "settle" else self.state()

    def stop(self) -> None:
        if self.hold:
            self.hold.cancel()
        self.server.shutdown()
        self.server.server_close()
