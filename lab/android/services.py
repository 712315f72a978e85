"""What the stand-in adbd offers: a real `sh`, file transfer, and abstract sockets."""

import contextlib
import os
import re
import selectors
import signal
import socket
import struct
import subprocess
from functools import partial
from pathlib import Path

from android.adbd import Service, Stream, in_background

DEVICE_PATHS = re.compile(r"/data/local/tmp|/sdcard|/proc/net/unix|/proc/sys/kernel/random/boot_id")


class Services:
    """The device's files lie under `root`. An abstract socket is a file in sockets/ that holds a loopback port."""

    def __init__(self, root: Path, environment: dict[str, str]) -> None:
        self.root = root
        self.environment = environment
        self.reversed: dict[str, str] = {}
        self.agent_micros: list[int] = []
        """What the agent has said of its own time, for each answer."""

    def local(self, text: str) -> str:
        return DEVICE_PATHS.sub(lambda found: f"{self.root}{found[0]}", text)

    def find(self, name: str) -> Service | None:
        kind, _, argument = name.partition(":")
        if kind == "sync":
            return self.sync
        if kind == "exec" or kind.split(",")[0] == "shell":
            return partial(self.shell, argument, "v2" in kind.split(","))
        if kind == "reverse":
            return partial(self.reverse, argument)
        if kind == "localabstract" and "/" not in argument:
            with contextlib.suppress(OSError):
                port = int((self.root / "sockets" / argument).read_text())
                return partial(self.pipe, socket.create_connection(("127.0.0.1", port)))
        return None

    def reverse(self, request: str, stream: Stream) -> None:
        """Keeps the list of reversed ports. The device shares this machine's loopback, so nothing is carried."""
        asked = re.fullmatch(r"forward:(norebind:)?(.+);(.+)", request)
        if asked and asked[1] and asked[2] in self.reversed:
            stream.write(b"FAIL001dcannot rebind existing socket")
        elif asked:
            self.reversed[asked[2]] = asked[3]
            stream.write(b"OKAY")
        elif request == "list-forward":
            rows = "".join(f"host {here} {there}\n" for here, there in self.reversed.items())
            stream.write(f"{len(rows):04x}{rows}".encode())

    def list_sockets(self) -> None:
        rows = [
            f"0000000000000000: 00000002 00000000 00010000 0001 01 4242 @{path.name}\n"
            for path in (self.root / "sockets").iterdir()
        ]
        (self.root / "proc/net/unix").write_text("Num RefCount Protocol Flags Type St Inode Path\n" + "".join(rows))

    def shell(self, script: str, framed: bool, stream: Stream) -> None:
        if "/proc/net/unix" in script:
            self.list_sockets()
        process = subprocess.Popen(
            ["sh", "-c", self.local(script)],
            cwd=self.root,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if framed else subprocess.STDOUT,
            start_new_session=True,
        )

        def hang_up() -> None:
            while stream.receive():
                pass
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGHUP)

        in_background(hang_up)
        with process, selectors.DefaultSelector() as outputs:
            for number, output in enumerate([process.stdout, process.stderr], 1):
                if output:
                    outputs.register(output, selectors.EVENT_READ, number)
            while outputs.get_map():
                for key, _ in outputs.select():
                    if data := os.read(key.fd, 1 << 18):
                        stream.write(struct.pack("<BI", key.data, len(data)) + data if framed else data)
                    else:
                        outputs.unregister(key.fileobj)
        if framed:
            stream.write(struct.pack("<BIB", 3, 1, process.returncode & 0xFF))

    def pipe(self, peer: socket.socket, stream: Stream) -> None:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

        def forward() -> None:
            with contextlib.suppress(OSError):
                while data := stream.receive():
                    peer.sendall(data)
                peer.shutdown(socket.SHUT_RDWR)

        in_background(forward)
        with peer:
            while data := peer.recv(1 << 18):
                if said := re.search(rb'"micros":(\d+)}\t', data):
                    self.agent_micros.append(int(said[1]))
                stream.write(data)

    def sync(self, stream: Stream) -> None:
        def frame() -> tuple[bytes, int]:
            return stream.read(4), int.from_bytes(stream.read(4), "little")

        while (request := frame())[0] != b"QUIT":
            name = self.local(os.fsdecode(stream.read(request[1])))
            path = Path(name.rpartition(",")[0] if request[0] == b"SEND" else name)
            inside = path.resolve().is_relative_to(self.root)
            if request[0] == b"STAT":
                known = path.stat() if inside and path.exists() else None
                facts = (known.st_mode, known.st_size, int(known.st_mtime)) if known else (0, 0, 0)
                stream.write(b"STAT" + struct.pack("<3I", *facts))
            elif request[0] == b"RECV" and inside and path.is_file():
                content = path.read_bytes()
                for start in range(0, len(content), 1 << 16):
                    part = content[start : start + (1 << 16)]
                    stream.write(b"DATA" + struct.pack("<I", len(part)) + part)
                stream.write(b"DONE" + bytes(4))
            elif request[0] == b"SEND" and inside:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)
                with path.open("wb") as file:
                    while (chunk := frame())[0] == b"DATA":
                        file.write(stream.read(chunk[1]))
                path.chmod(int(name.rpartition(",")[2]) & 0o777)
                stream.write(b"OKAY" + bytes(4))
            else:
                stream.write(b"FAIL" + struct.pack("<I", 17) + b"Permission denied")
                return
