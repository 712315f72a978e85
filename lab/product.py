"""The real binary as an outsider uses it, with a home and a browser of its own."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any, Self

from pages import write_offline_browser


class RefusalError(Exception):
    pass


class Product:
    def __init__(self, binary: Path, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.binary = binary.resolve()
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("TAPSIGHT_")} | {
            "TAPSIGHT_HOME": str(folder / "home"),
            "TAPSIGHT_BROWSER": str(write_offline_browser(folder)),
            "TAPSIGHT_DEVICE": "web",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.call("daemon", "stop", "--all")

    def call(self, *words: object) -> subprocess.CompletedProcess[str]:
        command = [str(self.binary), *map(str, words)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)

    def __call__(self, *words: object) -> str:
        done = self.call(*words)
        if done.returncode != 0:
            raise RefusalError(f"{' '.join(map(str, words))}: {done.stdout}{done.stderr}")
        return done.stdout

    def data(self, *words: object) -> Any:
        return json.loads(self("--json", *words))["data"]
