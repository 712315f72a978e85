"""One fault at one step of a tap. CI runs a few; `make faults` runs them all."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress

import psutil
import pytest

from harness import BINARY, until, until_busy

PAGE = """<button id=pay hidden style='margin: 99px; user-select: none' oncontextmenu='return false'
    onpointerup='this.animate({opacity: [1, 0.5]}, 2000)'>Pay</button>
    <button id=next style='display: block; margin: 99px'>Next</button>"""
STEPS = ["before", "aiming", "touching", "settling"]
VICTIMS = {
    "cold": ["client", "daemon", "browser"],
    "android": ["client", "daemon", "agent", "server"],
    "simulator": ["client", "daemon", "companion"],
}
# The longest wait for a silent part, from docs/daemon.md.
PATIENCE = {"daemon": 15, "browser": 10, "agent": 25, "server": 45, "companion": 45}
SLACK = 20

CASES = [
    (route, victim, harm, step)
    for route, victims in VICTIMS.items()
    for victim, harm in [(victim, harm) for victim in victims for harm in ("killed", "frozen")]
    + [("binary", "upgraded"), ("home", "full"), ("home", "read-only")]
    for step in STEPS
    if (victim, step) != ("client", "before")
]
IN_CI = [
    ("cold", "daemon", "frozen", "aiming"),
    ("cold", "browser", "frozen", "touching"),
    ("simulator", "daemon", "killed", "touching"),
]


def processes_of(home):
    """All that tapsight has started for this home, but for an adb server, which is meant to stay."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            ours = process.environ().get("TAPSIGHT_HOME") == str(home) or f"{home}/" in " ".join(process.cmdline())
            found += [process] if ours and process.name() != "adb" and process.status() != psutil.STATUS_ZOMBIE else []
    return found


class Trial:
    def __init__(self, device, undo):
        self.device, self.undo = device, undo
        self.binary = shutil.copy(BINARY, device.home.with_name("tapsight"))
        self.client = None

    def mount_home(self):
        """A small disk of its own, which needs the mount namespace that `make faults` gives."""
        self.device.home.mkdir(mode=0o700)
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m,mode=700", "tmpfs", self.device.home], check=True)

    def start(self, *words):
        return self.device.start("--json", *words, binary=self.binary)

    def ask(self, *words):
        return json.loads(self.start(*words).communicate(timeout=120)[0])

    def harm(self, victim, how):
        device = self.device
        if victim == "binary":
            os.replace(shutil.copy(BINARY, f"{self.binary}.new"), self.binary)
        elif how == "full":
            with suppress(OSError), open(device.home / "filler", "wb", buffering=0) as filler:
                while filler.write(bytes(1 << 20)):
                    pass
            self.undo.callback((device.home / "filler").unlink)
        elif how == "read-only":
            # A mount on top, since one with files open for writing cannot be made read-only.
            subprocess.run(["mount", "--bind", "-o", "ro", device.home, device.home], check=True)
            self.undo.callback(subprocess.run, ["umount", "--lazy", device.home], check=True)
        elif victim == "agent":
            device.lab("kill-agent" if how == "killed" else "freeze-agent")
        else:
            process = self.process_of(victim)
            process.send_signal(signal.SIGKILL if how == "killed" else signal.SIGSTOP)
            if how == "frozen" and victim in ("client", "server"):  # These are not tapsight's to end.
                self.undo.callback(process.resume)

    def process_of(self, victim):
        if victim == "client":
            return psutil.Process(self.client.pid)
        if victim == "server":
            return psutil.Process(self.device.device.server.pid)
        if victim == "companion":
            return psutil.Process(self.device.device.backstage.companions[-1])
        if victim == "daemon":
            return psutil.Process(self.device.daemon_pid)
        return psutil.Process(int((self.device.folder / "leader").read_text()))


def presses(device):
    """How many fingers have landed, and how many are still down."""
    touches = device.page("touches")
    return touches.count("touchstart"), touches.count("touchstart") * 2 - len(touches)


@pytest.mark.parametrize(("route", "victim", "how", "step"), CASES if os.environ.get("ALL_FAULTS") else IN_CI)
def test_a_fault_gets_an_answer_and_leaves_nothing_behind(request, route, victim, how, step):
    device = request.getfixturevalue(route)
    if route == "android" and device.device.server.poll() is not None:
        device.device.kill_server()
        device.device.start_server()
        device.device.plug_in()
    # The built-in browser goes with its daemon, and takes the page's record along.
    page_survives = route != "cold" or victim not in ("daemon", "browser")
    with ExitStack() as undo:
        trial = Trial(device, undo)
        if victim == "home":
            trial.mount_home()
            request.addfinalizer(lambda: subprocess.run(["umount", "--lazy", "--recursive", device.home], check=True))
        device.show(PAGE)
        assert trial.ask("ui")["ok"]
        device.page(f"pay.hidden = {json.dumps(step == 'aiming')}")
        if step == "before":
            trial.harm(victim, how)
        hold = ["--duration", "3s"] if step == "touching" else []
        trial.client = trial.start("tap", "Pay", "--wait-timeout", "8s", *hold)
        if step != "before":
            until_busy(device)
            until(lambda: step == "aiming" or presses(device) == (1, int(step == "touching")))
            trial.harm(victim, how)
        if page_survives:
            device.page("pay.hidden = false")
        if victim == "client":
            answer = None
        else:
            answer = json.loads(trial.client.communicate(timeout=PATIENCE.get(victim, 0) + SLACK)[0])
            assert answer["ok"] or (answer["error"] and answer["hint"]), answer
            assert answer["ok"] or victim != "binary", answer
        if victim in ("server", "home"):
            undo.close()

        look = ["ui"] if page_survives else ["open", device.site.add("<button>Next</button>")]
        following = trial.ask(*look)
        if how == "frozen" and answer and answer["ok"] and not following["ok"]:  # The tap had ended before the fault.
            following = trial.ask(*look)
        assert following["ok"], (answer, following)
        if page_survives:
            until(lambda: presses(device)[1] == 0)
            landed = presses(device)[0]
            assert landed <= 1
            assert not answer or landed == answer["ok"] or answer.get("sent"), (landed, answer)
            assert set(device.clicks) <= {"pay"}
        assert trial.ask("tap", "Next")["ok"]
        assert not page_survives or device.clicks[-1] == "next"
    trial.client.wait(SLACK)
    device("daemon", "stop", "--all")
    until(lambda: not processes_of(device.home))
    assert route != "android" or not device.record()["agent"]
    print(route, victim, how, step, answer and answer.get("error", "ok"))


def test_a_finger_that_a_killed_daemon_held_comes_up_without_a_click(simulator):
    simulator.show("<button style='margin: 99px'>Delete</button>")
    simulator("touch", "Delete", "--down")
    psutil.Process(simulator.daemon_pid).kill()
    simulator("ui")
    until(lambda: presses(simulator) == (1, 0))
    assert simulator.clicks == []
