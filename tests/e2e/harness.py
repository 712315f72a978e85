"""Runs the real binary, and watches the page through a DevTools client that shares no code with it."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import quote

import websocket

from ios.simulator import PERCH
from pages import ROOT
from webdriver.servers import ask

BINARY = Path(os.environ.get("TAPSIGHT_BINARY", ROOT / "build/tapsight")).resolve()

# CI takes fewer repeats and smaller inputs than `make test-thorough`.
THOROUGH = bool(os.environ.get("THOROUGH"))

# Every test page keeps its own record of the real input that reached it.
RECORDER = """<style>body { margin: 0; font: 16px sans-serif } button { min-width: 60px; min-height: 40px }</style>
<script>
  const clicks = [], touches = [];
  addEventListener("click", (event) => {
    const [target] = event.composedPath();
    if (event.isTrusted) clicks.push(target.id || target.textContent.trim().slice(0, 40));
  }, true);
  for (const type of ["touchstart", "touchend", "touchcancel"]) addEventListener(type, () => touches.push(type), true);
  const $ = (id) => document.getElementById(id);
</script><body>"""


def until(condition, seconds=20):
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come true"
        time.sleep(0.01)
    return value


def until_busy(phone):
    until(lambda: phone.data("daemon", "status")["daemons"][0]["state"] == "busy")


def count_tokens(*texts):
    """By o200k_base."""
    script = "console.log(JSON.parse(process.argv[1]).map((text) => require('gpt-tokenizer').countTokens(text)))"
    return json.loads(subprocess.check_output(["node", "-e", script, json.dumps(texts)], cwd=ROOT))


def ref(outline, text):
    """The ref of the one line that has this text."""
    [found] = [re.search(r"@\d+", line)[0] for line in outline.splitlines() if text in line and "@" in line]
    return found


def lines(outline):
    """Each element's line, without its ref and row number."""
    kept = [line for line in outline.splitlines()[1:] if not line.startswith("[")]
    return [
        " ".join(word for word in line.split(" ") if word[:1] not in "@#" or not word[1:2].isdigit()) for line in kept
    ]


class Phone:
    """One TAPSIGHT_HOME, and the built-in device in it."""

    def __init__(self, home, browser, site):
        self.home = home
        self.site = site
        self.cwd = None
        self.env = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(("TAPSIGHT_", "ANDROID_", "ADB_", "APPIUM_", "SIM_USE_"))
        }
        self.env |= {"TAPSIGHT_HOME": str(home), "TAPSIGHT_BROWSER": str(browser), "TAPSIGHT_ADB": "off"}
        self.env["TAPSIGHT_XCRUN"] = "off"

    def start(self, *words, env=None, binary=BINARY, **options):
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
            "text": True,
            "cwd": self.cwd,
        }
        return subprocess.Popen([binary, *map(str, words)], env=self.env | (env or {}), **(pipes | options))

    def call(self, *words, input=None, **options):
        with self.start(*words, **({"stdin": subprocess.PIPE} if input is not None else {}), **options) as process:
            out, err = process.communicate(input, timeout=120)
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def __call__(self, *words, **options):
        done = self.call(*words, **options)
        assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
        return done.stdout.rstrip("\n")

    def data(self, *words, **options):
        return json.loads(self("--json", *words, **options))["data"]

    def refusal(self, code, *words, status=1, **options):
        done = self.call("--json", *words, **options)
        answer = json.loads(done.stdout)
        assert (done.returncode, answer.get("code")) == (status, code), answer
        return answer

    def show(self, body, **options):
        return self("open", self.site.add(RECORDER + body), **options)

    def sample(self, live=0):
        return self("open", self.site.url(f"/lab/sample-app/index.html?live={live}"))

    @property
    def folder(self):
        [folder] = [path.parent for path in self.home.glob("*/id") if path.read_text() == "web"]
        return folder

    @property
    def daemon_pid(self):
        [daemon] = self.data("daemon", "status")["daemons"]
        return daemon["pid"]

    def devtools(self, method, **params):
        [port_file] = until(lambda: list(self.folder.glob("profiles/*/DevToolsActivePort")))
        port, path = port_file.read_text().split()
        link = websocket.create_connection(
            f"ws://127.0.0.1:{port}{path}", suppress_origin=True, http_no_proxy=["*"], timeout=30
        )

        def ask(**message):
            link.send(json.dumps({"id": 1, **message}))
            while (reply := json.loads(link.recv())).get("id") != 1:
                if reply.get("method") == "Inspector.targetCrashed":
                    return None
            return reply["result"]

        def only_page():
            """A page that `open` has replaced may still be closing."""
            pages = [target for target in ask(method="Target.getTargets")["targetInfos"] if target["type"] == "page"]
            return len(pages) == 1 and pages[0]

        try:
            page = until(only_page)
            session = ask(method="Target.attachToTarget", params={"targetId": page["targetId"], "flatten": True})
            return ask(method=method, params=params, **session)
        finally:
            link.close()

    def page(self, expression):
        result = self.devtools("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    @property
    def clicks(self):
        return self.page("clicks")

    @property
    def touches(self):
        return self.page("touches")


class AndroidPhone(Phone):
    """One TAPSIGHT_HOME, and the Android test device."""

    def __init__(self, home, browser, site, device):
        super().__init__(home, browser, site)
        self.device = device
        self.lab = device.lab
        self.record = device.record
        self.env |= device.settings | device.quiet_adb | {"TAPSIGHT_ADB": ""}

    def sample(self, live=0):
        return self("open", f"perch://home?live={live}" if live else "perch://home")

    def form(self):
        self("tap", "Settings", "--quiet")
        return self("tap", "Edit profile")

    def show(self, body, link="perch://web?url="):
        self("open", link + quote(self.site.add(RECORDER + body), safe=""), "--quiet")
        return self("ui")

    def page(self, expression):
        return self.device.web.evaluate(expression)


class IosPhone(Phone):
    """One TAPSIGHT_HOME, and the iOS test device: through the companion, or as `wda` through WebDriverAgent."""

    def __init__(self, home, browser, site, device, name):
        super().__init__(home, browser, site)
        self.device = device
        self.sim = device.simulator
        self.faults = self.sim.faults
        self.env |= device.settings | {"TAPSIGHT_DEVICE": name}

    def sample(self, live=0):
        outline = self("app", "launch", PERCH, "--state")
        return self("open", f"perch://home?live={live}") if live else outline

    def show(self, body):
        self("open", "perch://web?url=" + quote(self.site.add(RECORDER + body), safe=""), "--quiet", "--no-wait")
        return self("ui")

    def page(self, expression):
        return self.sim.screen.tab.evaluate(expression)


class RemotePhone(Phone):
    """One TAPSIGHT_HOME, and a browser behind a WebDriver server."""

    def connect(self, url, capabilities, *words):
        (caps := self.home.parent / f"{self.home.name}-caps.json").write_text(json.dumps(capabilities))
        self.session = (
            f"{url}/session/" + self.data("session", "start", "--server-url", url, "--caps", caps, *words)["sessionId"]
        )
        return self

    def page(self, expression):
        return ask(f"{self.session}/execute/sync", {"script": f"return {expression}", "args": []})
