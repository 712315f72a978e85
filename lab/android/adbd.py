"""A stand-in for a device's adbd: its side of the transport protocol, for a real adb server to connect to."""

import contextlib
import itertools
import os
import queue
import socket
import struct
import threading
from collections.abc import Callable

HEADER = struct.Struct("<4s5I")
VERSION = 0x01000001
LARGEST_PAYLOAD = 1 << 20
BANNER = b"device::ro.product.name=lab;ro.product.model=Test device;ro.product.device=lab;features=cmd,shell_v2"


def in_background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Stream:
    """One open service."""

    def __init__(self, send: Callable[[bytes, bytes], None]) -> None:
        self.send = send
        self.incoming: queue.Queue[bytes] = queue.Queue()
        self.acknowledged = threading.Semaphore(1)
        self.closed = False
        self.unread = b""

    def receive(self) -> bytes:
        """Empty once the host has closed it."""
        data = self.incoming.get()
        if not data:
            self.incoming.put(b"")
        return data

    def read(self, count: int) -> bytes:
        while len(self.unread) < count:
            if not (data := self.receive()):
                raise EOFError
            self.unread += data
        taken, self.unread = self.unread[:count], self.unread[count:]
        return taken

    def write(self, data: bytes) -> None:
        for start in range(0, len(data), LARGEST_PAYLOAD):
            self.acknowledged.acquire()
            if self.closed:
                self.acknowledged.release()
                return
            self.send(b"WRTE", data[start : start + LARGEST_PAYLOAD])

    def drop(self) -> None:
        self.closed = True
        self.incoming.put(b"")
        self.acknowledged.release()


Service = Callable[[Stream], None]


class Adbd:
    def __init__(self, find_service: Callable[[str], Service | None]) -> None:
        self.find_service = find_service
        self.listener: socket.socket | None = None
        self.port = 0
        self.links: list[socket.socket] = []
        self.mode = "device"
        """What the server will find at its next connection: device, unauthorized or offline."""
        self.requests = 0
        """How many times the host has opened a service or written to one. Each costs it a round trip."""
        self.listen()

    def listen(self) -> None:
        if self.listener is None:
            self.listener = listener = socket.create_server(("127.0.0.1", self.port))
            self.port = listener.getsockname()[1]
            in_background(lambda: self.accept(listener))

    def stop_listening(self) -> None:
        if self.listener:
            self.listener.shutdown(socket.SHUT_RDWR)
            self.listener = None

    def drop_links(self) -> None:
        """As if adbd had died and come back."""
        while self.links:
            with contextlib.suppress(OSError):
                self.links.pop().shutdown(socket.SHUT_RDWR)

    def accept(self, listener: socket.socket) -> None:
        with listener, contextlib.suppress(OSError):
            while True:
                link, _ = listener.accept()
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self.links.append(link)
                in_background(Connection(self, link).run)


class Connection:
    def __init__(self, adbd: Adbd, link: socket.socket) -> None:
        self.adbd = adbd
        self.link = link
        self.sending = threading.Lock()
        self.streams: dict[int, Stream] = {}
        self.ids = itertools.count(1)

    def send(self, command: bytes, first: int, second: int, data: bytes = b"") -> None:
        magic = int.from_bytes(command, "little") ^ 0xFFFFFFFF
        with self.sending, contextlib.suppress(OSError):
            self.link.sendall(HEADER.pack(command, first, second, len(data), 0, magic) + data)

    def run(self) -> None:
        with self.link, self.link.makefile("rb") as incoming, contextlib.suppress(OSError):
            while len(head := incoming.read(HEADER.size)) == HEADER.size:
                command, theirs, ours, size, _, _ = HEADER.unpack(head)
                self.handle(command, theirs, ours, incoming.read(size))
        for stream in list(self.streams.values()):
            stream.drop()

    def handle(self, command: bytes, theirs: int, ours: int, data: bytes) -> None:
        stream = self.streams.get(ours)
        self.adbd.requests += command in (b"OPEN", b"WRTE")
        if command == b"CNXN" and self.adbd.mode == "device":
            self.send(b"CNXN", VERSION, LARGEST_PAYLOAD, BANNER)
        elif self.adbd.mode == "unauthorized" and (command == b"CNXN" or (command == b"AUTH" and theirs == 2)):
            self.send(b"AUTH", 1, 0, os.urandom(20))
        elif command == b"OPEN":
            self.open(theirs, os.fsdecode(data.rstrip(b"\0")))
        elif stream and command == b"WRTE":
            stream.incoming.put(data)
            self.send(b"OKAY", ours, theirs)
        elif stream and command == b"OKAY":
            stream.acknowledged.release()
        elif stream and command == b"CLSE":
            stream.drop()

    def open(self, theirs: int, name: str) -> None:
        service = self.adbd.find_service(name)
        if service is None:
            self.send(b"CLSE", 0, theirs)
            return
        ours = next(self.ids)
        stream = self.streams[ours] = Stream(lambda command, data: self.send(command, ours, theirs, data))
        self.send(b"OKAY", ours, theirs)

        def serve() -> None:
            with contextlib.suppress(EOFError, ConnectionError):
                service(stream)
            stream.acknowledged.acquire()
            self.send(b"CLSE", ours, theirs)
            self.streams.pop(ours).drop()

        in_background(serve)
