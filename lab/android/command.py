"""Each of the test device's programs. It passes its arguments to the framework, and plays back what that prints."""

import os
import socket
import sys


def main() -> int:
    with socket.create_connection(("127.0.0.1", int(os.environ["LAB_COMMANDS"]))) as link:
        link.sendall(b"\0".join(map(os.fsencode, [os.environ.get("CLASSPATH", ""), *sys.argv[1:]])))
        link.shutdown(socket.SHUT_WR)
        answers = link.makefile("rb")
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
