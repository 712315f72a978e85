import signal
import sys
import tempfile
from pathlib import Path

from ios.device import IosDevice

signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with tempfile.TemporaryDirectory(prefix="tapsight-lab-") as folder:
    device = IosDevice(Path(folder))
    try:
        print(*(f"{name}={value}" for name, value in device.settings.items()), "ready", sep="\n", flush=True)
        signal.pause()
    finally:
        device.stop()
