import signal
import sys
import tempfile
from pathlib import Path

from android.device import AndroidDevice

signal.signal(signal.SIGTERM, lambda *_: sys.exit())
with tempfile.TemporaryDirectory(prefix="tapsight-lab-") as folder:
    device = AndroidDevice(Path(folder))
    try:
        print(*(f"{name}={value}" for name, value in device.settings.items()), "ready", sep="\n", flush=True)
        device.framework.wait()
    finally:
        device.stop()
