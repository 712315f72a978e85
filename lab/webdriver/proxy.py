"""A company's proxy: it asks for a password, and leads every CONNECT to one server."""

import base64
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


class TunnelProxy:
    def __init__(self, target: Any, login: str) -> None:
        self.tunnels: list[str] = []
        tunnels = self.tunnels

        class Handler(BaseHTTPRequestHandler):
            def do_CONNECT(self) -> None:
                allowed = self.headers["Proxy-Authorization"] == "Basic " + base64.b64encode(login.encode()).decode()
                self.send_response_only(200 if allowed else 407)
                self.end_headers()
                if allowed:
                    tunnels.append(self.path)
                    with socket.create_connection(target) as server:
                        relay(self.connection, server)

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://{login}@127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()


def relay(one: socket.socket, other: socket.socket) -> None:
    while True:
        source = select.select([one, other], [], [])[0][0]
        if not (data := source.recv(65536)):
            return
        (other if source is one else one).sendall(data)
