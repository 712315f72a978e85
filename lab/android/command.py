"""Each of the test device's programs. It passes its arguments to the framework, and plays back what that prints."""

import _socket  # `socket` would double the time that each start takes.
import os
import sys


def main() -> int:
    link = _socket.socket()
    link.connect(("127.0.0.1", int(os.environ["LAB_COMMANDS"])))
    link.sendall(b"\0".join(map(os.fsencode, [os.environ.get("CLASSPATH", ""), *sys.argv[1:]])))
    link.shutdown(_socket.SHUT_WR)
    with open(link.detach(), "rb") as answers:
        while head := answers.read(5):
            data = answers.read(int.from_bytes(head[1:], "big"))
            if head[0] == 3:
                return data[0]
            stream = sys.stdout if head[0] == 1 else sys.stderr
            stream.buffer.write(data)
            stream.flush()
    return 137


if __name__ == "__main__":
    sys.exit(main())
