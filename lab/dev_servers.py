"""Real development servers, each on a copy of an app that a test may edit."""

import os
import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

from pages import ROOT


class DevServer:
    def __init__(self, app: Path, modules: Path, folder: Path) -> None:
        self.folder = folder
        shutil.copytree(app, folder, ignore=shutil.ignore_patterns("node_modules"))
        (folder / "node_modules").symlink_to(modules.resolve())
        self.url = ""
        self.process: subprocess.Popen[str] | None = None

    def edit(self, name: str, pattern: str, replacement: str) -> int:
        """Returns the number of the line that it changed."""
        text = (self.folder / name).read_text()
        found = re.search(pattern, text)
        assert found, f"{name} has no {pattern}"
        # The file is never empty, since a server that reads it then may build it wrongly.
        with (self.folder / name).open("r+") as file:
            file.write(text[: found.start()] + replacement + text[found.end() :])
            file.truncate()
        return text.count("\n", 0, found.start()) + 1

    def line_of(self, name: str, text: str) -> int:
        return (self.folder / name).read_text().split(text)[0].count("\n") + 1

    def send(self, number: signal.Signals) -> None:
        assert self.process
        os.killpg(self.process.pid, number)

    def stop(self) -> None:
        assert self.process
        with self.process:
            self.send(signal.SIGKILL)


class Vite(DevServer):
    component = "App.jsx"

    def __init__(self, folder: Path, app: str = "edited", framework: str = "react", watches: bool = True) -> None:
        super().__init__(ROOT / "lab/vite" / app, ROOT / "lab/vite/node_modules", folder / "app")
        words = [ROOT / "lab/vite/serve.mjs", framework, folder / "node_modules", self.folder, "watch" * watches]
        self.process = subprocess.Popen(
            ["node", *map(str, words)], stdout=subprocess.PIPE, text=True, cwd=self.folder, start_new_session=True
        )
        assert self.process.stdout
        self.url = self.process.stdout.readline().strip()


class Expo(DevServer):
    component = "App.js"

    def __init__(self, folder: Path, watches: bool = True) -> None:
        super().__init__(ROOT / "lab/expo", ROOT / "lab/expo/node_modules", folder / "app")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        # Headless, it does not download React Native's debugger. With CI set, it does not watch.
        settings = {"EXPO_OFFLINE": "1", "EXPO_NO_TELEMETRY": "1", "EXPO_UNSTABLE_HEADLESS": "1", "BROWSER": "none"}
        settings |= {"CI": str(int(not watches)), "PATH": f"{ROOT / 'build/node/bin'}:{os.environ['PATH']}"}
        with (folder / "server.log").open("w") as log:
            self.process = subprocess.Popen(
                ["node_modules/.bin/expo", "start", "--localhost", "--port", str(port)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                text=True,
                cwd=self.folder,
                env=os.environ | settings,
                start_new_session=True,
            )
        self.url = f"http://localhost:{port}"
        while "Waiting on" not in (said := (folder / "server.log").read_text()):
            assert self.process.poll() is None, said
            time.sleep(0.05)
