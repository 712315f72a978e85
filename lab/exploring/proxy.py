"""Stands between the browser and an app on this machine. It adds page.js to each page, and keeps what that reports."""

import json
import re
import threading
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

SCRIPT = Path(__file__).with_name("page.js").read_text()
DROPPED_HEADERS = {"content-length", "transfer-encoding", "content-security-policy", "connection", "etag"}


class Proxy:
    def __init__(self, address: str) -> None:
        self.app = urlsplit(address).netloc
        self.routes: set[str] = set()
        self.seeded: dict[str, dict[str, str]] = {}
        self.writes: list[str] = []
        self.refuses_writes = False
        self.seeds_faults = False
        self.edited_routes: list[str] = []
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, headers, answer = proxy.answer(self.command, self.path, dict(self.headers), body)
                with suppress(ConnectionError):
                    self.send_response_only(status)
                    for name, value in [*headers, ("Content-Length", str(len(answer)))]:
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(answer)

            do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.own = f"127.0.0.1:{self.server.server_port}"
        self.address = address.replace(self.app, self.own)
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def answer(
        self, method: str, path: str, headers: dict[str, str], body: bytes
    ) -> tuple[int, list[tuple[str, str]], bytes]:
        facts = dict(parse_qsl(urlsplit(path).query))
        if path.startswith("/__judge/"):
            if path.startswith("/__judge/seen"):
                self.routes.add(facts["route"])
            elif path.startswith("/__judge/seeded"):
                self.seeded[facts["word"]] = facts
            return 200, [], b""
        if method != "GET" or "logout" in path:
            self.writes.append(f"{method} {path}")
        if headers.get("Accept") == "text/event-stream" or (
            self.refuses_writes and (method != "GET" or "logout" in path)
        ):
            return 204, [], b""
        link = HTTPConnection(self.app, timeout=60)
        sent = {name: value.replace(self.own, self.app) for name, value in headers.items() if name != "Accept-Encoding"}
        link.request(method, path, body, sent)
        response = link.getresponse()
        answer = response.read()
        kept = [
            (name, value.replace(self.app, self.own))
            for name, value in response.getheaders()
            if name.lower() not in DROPPED_HEADERS
        ]
        if "text/html" in response.getheader("Content-Type", ""):
            answer = answer.replace(self.app.encode(), self.own.encode())
            kept = [(name, value) for name, value in kept if name.lower() not in {"last-modified", "cache-control"}]
            if response.status == 200:
                settings = json.dumps({"seedsFaults": self.seeds_faults, "editedRoutes": self.edited_routes})
                script = f"<script>(() => {{ const JUDGE = {settings};\n{SCRIPT} }})()</script></head>".encode()
                answer = re.sub(b"</head>", lambda _: script, answer, count=1)
        return response.status, kept, answer
