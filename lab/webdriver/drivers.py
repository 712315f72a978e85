"""Stand-ins for Appium's UiAutomator2 and XCUITest drivers, which need a phone. Each fronts a test device."""

import base64
import json
import shlex
import ssl
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from android.device import AndroidDevice
from webdriver.servers import ask

DUMP = "/data/local/tmp/source.xml"
Route = Callable[[str, Any], Any]


class Driver:
    """Serves one session. `route` gets a path below it, or the name of a `mobile:` method, and the arguments."""

    def __init__(self, route: Route, tls: ssl.SSLContext | None = None) -> None:
        self.authorizations: list[str | None] = []
        seen = self.authorizations

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                seen.append(self.headers.get("Authorization"))
                body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
                path = self.path.removeprefix("/session/one")
                if path == "/execute/sync":
                    path, body = body["script"], next(iter(body["args"]), {})
                try:
                    status, value = 200, None if self.command == "DELETE" or path == "/timeouts" else route(path, body)
                except (LookupError, OSError) as fault:
                    status, value = 404, {"error": "unknown command", "message": str(fault)}
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps({"value": value}).encode())

            do_POST = do_DELETE = do_GET

            def log_message(self, format: str, *args: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()


def uiautomator2(device: AndroidDevice) -> Route:
    def shell(*words: object) -> bytes:
        return device.adb("exec-out", shlex.join(map(str, words))).stdout

    def touch(body: Any) -> None:
        steps = body["actions"][0]["actions"]
        moves = [(round(step["x"]), round(step["y"])) for step in steps if step["type"] == "pointerMove"]
        shell("input", "swipe", *moves[0], *moves[-1], sum(step.get("duration", 0) for step in steps))

    routes: dict[str, Callable[[Any], Any]] = {
        "/session": lambda _: {
            "sessionId": "one",
            "capabilities": {"platformName": "Android", "platformVersion": "14"},
        },
        "/source": lambda _: shell("sh", "-c", f"uiautomator dump {DUMP} >/dev/null 2>&1; cat {DUMP}").decode(),
        "/screenshot": lambda _: base64.b64encode(shell("screencap", "-p")).decode(),
        "/actions": touch,
        "mobile: deviceInfo": lambda _: {
            "realDisplaySize": shell("wm", "size").split()[-1].decode(),
            "displayDensity": int(shell("wm", "density").split()[-1]),
        },
        "mobile: type": lambda body: shell("input", "text", body["text"].replace(" ", "%s")).decode(),
        "mobile: pressKey": lambda body: (
            shell("input", "keyevent", 123, *[67] * 20)  # What follows would replace the selection.
            if body.get("metastate")
            else shell("input", "keyevent", body["keycode"])
        ).decode(),
        "mobile: deepLink": lambda body: shell(
            "am", "start", "-a", "android.intent.action.VIEW", "-d", body["url"]
        ).decode(),
    }
    return lambda path, body: routes[path](body)


def xcuitest(runner_url: str) -> Route:
    """The real driver also passes most requests on to WebDriverAgent."""
    session = f"{runner_url}/session/{ask(f'{runner_url}/session', {'capabilities': {}})['sessionId']}"
    methods: dict[str, Callable[[Any], Any]] = {
        "/session": lambda _: {"sessionId": "one", "capabilities": {"platformName": "iOS"}},
        "/element/active": lambda _: {
            "element-6066-11e4-a52e-4f735466cecf": ask(f"{session}/element/active")["ELEMENT"]
        },
        "mobile: source": lambda _: ask(f"{session}/source?format=json"),
        "mobile: deviceScreenInfo": lambda _: ask(f"{session}/wda/screen"),
        "mobile: activeAppInfo": lambda _: ask(f"{session}/wda/activeAppInfo"),
        "mobile: launchApp": lambda body: ask(f"{session}/wda/apps/launch", body),
    }
    return lambda path, body: methods[path](body) if path in methods else ask(session + path, body)
