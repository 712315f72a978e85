"""How the stand-in programs, which the product starts, reach the one simulator behind them: a line of JSON each way."""

import json
import os
import socket
from typing import Any


def ask(*request: object) -> Any:
    with socket.create_connection(("127.0.0.1", int(os.environ["LAB_SIMULATOR"]))) as link:
        link.sendall(json.dumps(request).encode() + b"\n")
        return json.loads(link.makefile("rb").readline())
