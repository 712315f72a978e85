"""The stand-in WebDriverAgent."""

import base64
import json
import re
import threading
import time
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlsplit

from ios.presentation import Element, rect, runner_tree
from ios.screen import NAMED_KEYS, SCALE
from ios.simulator import SPRINGBOARD, Simulator

ANGLES = {"portrait": 0, "landscape-right": 90, "portrait-upside-down": 180, "landscape-left": 270}
STATUSES = {"invalid session id": 404, "no such element": 404, "unknown command": 404, "invalid argument": 400}
WITHOUT_SESSION = {"/status", "/session", "/source", "/screenshot", "/window/size", "/wda/screen", "/wda/locked"}
WITHOUT_SESSION |= {"/wda/activeAppInfo", "/wda/device/info", "/wda/homescreen", "/wda/lock"}
TYPED_KEYS = {"\n": 40, "\b": 42, "\t": 43}


class RefusalError(Exception):
    pass


def finger_events(actions: list[dict[str, Any]]) -> list[tuple[int, bool, list[float]]]:
    """As XCTest gets them: the first move lands the finger, and each move ends at its offset plus its duration."""
    if actions[0]["type"] != "pointerMove":
        raise RefusalError("invalid argument", "The action must be preceded by a pointerMove")
    events, now, down = [], 0, True
    for index, action in enumerate(actions):
        now += action.get("duration", 0)
        if action["type"] == "pointerMove":
            point = [action["x"], action["y"]]
        down = action["type"] == "pointerDown" or (down and action["type"] != "pointerUp")
        if action["type"] == "pointerUp" or (down and action["type"] != "pause" and index != 1):
            events.append((now, down, point))
    return events


def editing(element: Element) -> Element | None:
    return element if element.get("editing") else next(filter(None, map(editing, element["children"])), None)


class Runner:
    def __init__(self, simulator: Simulator, port: int = 0) -> None:
        self.sim = simulator
        self.session: str | None = None
        self.logged = ""
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
                if reply := answer(self.command, urlsplit(self.path).path, body):
                    self.send_response(reply[0])
                    self.send_header("Content-Length", str(len(reply[1])))
                    self.end_headers()
                    self.wfile.write(reply[1])

            do_POST = do_GET

            def log_message(self, format: str, *args: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def answer(self, method: str, path: str, body: dict[str, Any]) -> tuple[int, bytes] | None:
        session, route = re.findall(r"(?:/session/([^/]+))?(/.*)", path)[0]
        try:
            if session and session != self.session:
                raise RefusalError("invalid session id", "Session does not exist")
            if not session and route not in WITHOUT_SESSION:
                raise RefusalError("unknown command", f"Unhandled endpoint: {path}")
            status, value = 200, self.get(route) if method == "GET" else self.post(route, body)
        except RefusalError as refusal:
            error, message = refusal.args
            status, value = STATUSES.get(error, 500), {"error": error, "message": message, "traceback": ""}
        if self.sim.faults.get("hang-up-after") == route:
            return None
        return status, json.dumps({"value": value, "sessionId": self.session}).encode()

    def get(self, route: str) -> Any:
        sim = self.sim
        size = dict(zip(["width", "height"], sim.screen.size, strict=True))
        match route:
            case "/status":
                return {
                    "ready": True,
                    "state": "success",
                    "os": {"name": "iOS", "version": "26.4"},
                    "build": {"version": "(stand-in)"},
                }
            case "/source":
                return runner_tree(sim.elements(), sim.screen.size)
            case "/screenshot":
                return base64.encodebytes(sim.screen.picture(SCALE)).decode()
            case "/window/size":
                return size
            case "/wda/screen":
                return {"screenSize": size, "statusBarSize": size | {"height": 54}, "scale": SCALE}
            case "/wda/locked":
                return False
            case "/wda/device/info":
                return {"model": "iPhone", "name": "iPhone", "isSimulator": not sim.faults.get("iphone")}
            case "/wda/activeAppInfo":
                pid = 1 if sim.faults.get("iphone") else sim.processes[sim.front].pid
                return {"pid": pid, "bundleId": sim.front, "name": ""}
            case "/rotation":
                return {"x": 0, "y": 0, "z": ANGLES[sim.screen.orientation]}
            case "/element/active" | "/element/FIELD/rect":
                if not (field := editing(sim.elements())):
                    raise RefusalError("no such element", "No element has the keyboard's focus")
                return (
                    rect(field)
                    if route.endswith("rect")
                    else {"ELEMENT": "FIELD", "element-6066-11e4-a52e-4f735466cecf": "FIELD"}
                )
        raise RefusalError("unknown command", f"Unhandled endpoint: {route}")

    def post(self, route: str, body: dict[str, Any]) -> Any:
        sim = self.sim
        match route:
            case "/session" if "capabilities" in body:
                self.session = str(uuid.uuid4()).upper()
                return {"sessionId": self.session, "capabilities": {}}
            case "/appium/settings":
                return body["settings"]
            case "/actions" if body["actions"][0]["type"] == "key":
                sim.screen.insert("".join(key["value"] for key in body["actions"][0]["actions"][::2]))
            case "/actions":
                self.touch([finger_events(finger["actions"]) for finger in body["actions"]])
            case "/wda/tap":
                self.touch([[(0, True, [body["x"], body["y"]]), (50, False, [])]])
            case "/wda/keys":
                self.logged += "".join(body["value"])
                for part in filter(None, re.split("([\n\b\t])", "".join(body["value"]))):
                    sim.screen.press(TYPED_KEYS[part]) if part in TYPED_KEYS else sim.screen.insert(part)
            case "/wda/performIoHidEvent" if body["page"] == 7 and body["usage"] in NAMED_KEYS:
                sim.screen.press(body["usage"])
            case "/element/FIELD/clear":
                sim.screen.tab.evaluate("document.activeElement.select()")
                sim.screen.press(42)
            case "/rotation" if not sim.faults.get("portrait-only"):
                sim.screen.turn({angle: name for name, angle in ANGLES.items()}[body["z"]])
            case "/wda/homescreen" | "/wda/lock":
                sim.launch(SPRINGBOARD)
            case "/url" if sim.open_url(body["url"]):
                pass
            case "/wda/apps/launch" if body["bundleId"] in sim.installed:
                sim.launch(body["bundleId"], body.get("environment"))
            case "/wda/apps/terminate":
                return sim.end(body["bundleId"])
            case "/wda/apps/state":
                return 4 if sim.front == body["bundleId"] else 2 if body["bundleId"] in sim.processes else 1
            case _:
                raise RefusalError("unknown error", f"The operation could not be completed: {route}")
        return None

    def touch(self, fingers: list[list[tuple[int, bool, list[float]]]]) -> None:
        start = time.time()
        for moment in zip(*fingers, strict=True):
            when = start + moment[0][0] / 1000
            time.sleep(max(0, when - time.time()))
            self.sim.screen.touch(moment[0][1], [point for _, _, point in moment], when)
