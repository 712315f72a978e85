"""How the stand-in programs, which the product starts, reach the one simulator behind them: one value each way.

The product starts `xcrun` hundreds of times in a test run, and importing `json`, `socket` and `typing` would triple the
time that each start takes.
"""

import _socket
import marshal
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def ask(*request: "Any") -> "Any":
    link = _socket.socket()
    try:
        link.connect(("127.0.0.1", int(os.environ["LAB_SIMULATOR"])))
        link.sendall(marshal.dumps(request))
        return marshal.loads(b"".join(iter(lambda: link.recv(1 << 20), b"")))
    finally:
        link.close()
