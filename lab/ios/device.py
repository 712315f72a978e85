"""Puts the test device together: the simulator, the two programs that the product starts, and WebDriverAgent."""

import contextlib
import marshal
import shlex
import socketserver
import sys
import threading
from pathlib import Path
from typing import Any

from ios.backstage import Backstage
from ios.runner import Runner
from ios.simctl import Simctl
from ios.simulator import SPRINGBOARD, UDID, Simulator
from pages import ROOT


class IosDevice:
    def __init__(self, root: Path) -> None:
        self.simulator = Simulator(root)
        self.backstage = Backstage(self.simulator)
        self.runner = Runner(self.simulator)
        self.companion = self.backstage.companion
        device = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self) -> None:
                with contextlib.suppress(EOFError):
                    name, *arguments = marshal.load(self.rfile)
                    self.wfile.write(marshal.dumps(getattr(device, name)(*arguments)))

        self.server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self.server.daemon_threads = True
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        self.settings = {
            "TAPSIGHT_XCRUN": self.write_program(root / "xcrun", "-SP", str(ROOT / "lab/ios/xcrun.py")),
            "TAPSIGHT_IDB_COMPANION": self.write_program(root / "idb_companion", "-m", "ios.companion"),
            "TAPSIGHT_WDA_URL": self.runner.url,
            "TAPSIGHT_DEVICE": UDID,
        }

    def write_program(self, path: Path, *words: str) -> str:
        variables = [f"PYTHONPATH={ROOT / 'lab'}", f"LAB_SIMULATOR={self.server.server_address[1]}"]
        path.write_text(f'#!/bin/sh\nexec env {shlex.join([*variables, sys.executable, *words])} "$@"\n')
        path.chmod(0o755)
        return str(path)

    def reset(self) -> None:
        self.simulator.reset()
        self.backstage.reset()
        self.runner.session = None

    def stop(self) -> None:
        self.simulator.stop()
        self.server.shutdown()
        self.server.server_close()

    # What follows is for the stand-in programs.

    def xcrun(self, words: list[str], given: str, environment: dict[str, str]) -> Any:
        return Simctl(self.simulator).xcrun(words, given, environment)

    def log_lines(self, udid: str, seen: int | None) -> Any:
        sim = self.simulator
        with sim.changed:
            seen = len(sim.log) if seen is None else seen
            sim.changed.wait_for(lambda: len(sim.log) > seen or sim.state != "Booted", 0.1)
            return [udid == UDID and sim.state == "Booted" and sim.boots, len(sim.log), sim.log[seen:]]

    def start_runner(self, port: int) -> None:
        """XCTest's own app comes to the front and leaves, which shows the home screen."""
        self.simulator.launch(SPRINGBOARD)
        Runner(self.simulator, port)

    def claim_recorder(self) -> str:
        sim = self.simulator
        state = "off" if sim.state != "Booted" else "taken" if sim.recording else "free"
        sim.recording = state != "off"
        return state

    def release_recorder(self) -> None:
        self.simulator.recording = False

    def panel_picture(self, scale: float) -> str:
        return self.simulator.panel_picture(scale).hex()
