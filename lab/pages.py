"""A loopback web server and the pages that the tests and the benchmark share."""

import shlex
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[1]

HEAD = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'


def feed(rows: int) -> str:
    """80 px rows of a link, a text and a button, between two fixed bars."""
    row = '<div class="row"><a href="#post-{0}">Post {0}</a><p>The text of post {0}</p><button>Like</button></div>'
    return f"""<title>Feed</title><style>
        body {{ margin: 0; padding: 50px 0; font: 16px sans-serif }}
        header, nav {{ position: fixed; inset-inline: 0; height: 50px; background: #eee }}
        .row {{ display: flex; align-items: center; justify-content: space-between; height: 80px; padding: 0 16px }}
        button {{ min-width: 64px; height: 40px }}
        </style><header style="top: 0">Feed</header>{"".join(row.format(n) for n in range(1, rows + 1))}
        <nav style="bottom: 0"><button>Home</button><button>Search</button></nav>
        <script>for (const like of document.querySelectorAll(".row button"))
          like.onclick = () => like.textContent = like.textContent == "Like" ? "Liked" : "Like"</script>"""


def write_offline_browser(folder: Path, *flags: str, shell: bool = False) -> Path:
    """A launcher for the installed browser that can reach nothing but this machine.

    `shell` prefers Debian's build of Chromium's headless shell, which has the same engine and starts far sooner.
    Its wrapper on PATH does not pass signals on.
    """
    names = [
        *(["/usr/lib/chromium/chromium-headless-shell"] if shell else []),
        "chromium",
        "google-chrome",
        "microsoft-edge",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ]
    program = next(filter(None, map(shutil.which, names)))
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    launcher = folder / "browser"
    launcher.write_text(
        f'#!/bin/sh\nexec {shlex.join([program, "--disable-quic", "--no-proxy-server", rules, *flags])} "$@"\n'
    )
    launcher.chmod(0o755)
    return launcher


@cache
def bundled(module: str) -> str:
    """A page that is one of lab/widgets' modules, with all that it imports."""
    words: list[str | Path] = [
        ROOT / "node_modules/.bin/esbuild",
        ROOT / "lab/widgets" / module,
        "--bundle",
        "--minify",
    ]
    script = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    style = '<link rel="stylesheet" href="/node_modules/react-datepicker/dist/react-datepicker.css">'
    return f'{style}<div id="root"></div><script>{script}</script>'


class Handler(SimpleHTTPRequestHandler):
    """Serves the checkout and the registered pages. /slow/MILLISECONDS plays a slow server."""

    pages: ClassVar[dict[str, str]] = {}

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        page = self.pages.get(path)
        if path.startswith("/slow/"):
            time.sleep(int(path.split("/")[2]) / 1000)
            page = "<h1>It has arrived</h1>"
        if page is None:
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", f"text/{'javascript' if path.endswith('.js') else 'html'}; charset=utf-8")
        self.end_headers()
        with suppress(ConnectionError):  # The browser has left the page.
            self.wfile.write(page.encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


class Site:
    def __init__(self, folder: Path = ROOT) -> None:
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def url(self, path: str, host: str = "127.0.0.1") -> str:
        return f"http://{host}:{self.server.server_port}{path}"

    def add(self, body: str, host: str = "127.0.0.1", head: str = HEAD) -> str:
        path = f"/page/{len(Handler.pages)}"
        Handler.pages[path] = head + body
        return self.url(path, host)

    def add_at(self, path: str, text: str) -> str:
        Handler.pages[path] = text
        return self.url(path)
