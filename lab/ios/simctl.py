"""What the stand-in `xcrun` answers."""

import json
import plistlib
import re
import time
from pathlib import Path

from ios.simulator import SPRINGBOARD, UDID, Simulator

Answer = tuple[int, str, str]

DEVELOPER_DIR = "/Applications/Xcode.app/Contents/Developer"
RUNTIME = "com.apple.CoreSimulator.SimRuntime."
SERVICES = {"all", "calendar", "contacts", "location", "location-always", "photos", "microphone", "motion", "reminders"}
USUAL = {"appearance": "light", "content_size": "large", "AppleLanguages": '( "en-US" )', "AppleLocale": "en_US"}


def said(out: str = "") -> Answer:
    return 0, out, ""


def change_domain(values: dict[str, str], verb: str, rest: list[str]) -> Answer:
    match [verb, *rest]:
        case ["read"] if values:
            return said("{\n" + "".join(f"    {key} = {value};\n" for key, value in values.items()) + "}\n")
        case ["write", key, kind, value]:
            values[key] = str(int(value == "true")) if kind == "-bool" else value
            return said()
        case ["delete", key] if key in values:
            del values[key]
            return said()
    return 1, "", "Domain does not exist\n"


class Simctl:
    def __init__(self, simulator: Simulator) -> None:
        self.sim = simulator

    def xcrun(self, words: list[str], given: str, environment: dict[str, str]) -> Answer:
        self.given, self.environment = given, environment
        if self.sim.faults.get("no-xcode"):
            return 72, "", 'xcrun: error: unable to find utility "simctl", not a developer tool or in PATH\n'
        match words:
            case ["--find", "simctl"]:
                return said(f"{DEVELOPER_DIR}/usr/bin/simctl\n")
            case ["xcodebuild", "-version"]:
                return said("Xcode 26.4 (stand-in)\nBuild version 0\n")
            case ["xcodebuild", "build-for-testing", "-project", project, *_]:
                if self.sim.faults.get("failing-build") or not Path(project).is_dir():
                    return 65, "FBKeyboard.m:9:1: error: unknown type name\n", "** TEST BUILD FAILED **\n"
                return said()
            case ["plutil", "-convert", "json", "-o", "-", "-"]:
                apps = re.findall(r'"(\S+)" = +\{\s+ApplicationType = (\w+);', given)
                return said(json.dumps({app: {"ApplicationType": kind} for app, kind in apps}))
            case ["--sdk", "iphonesimulator", "clang", "-dynamiclib", *_, "-o", library, source]:
                assert "TAPSIGHT_STATE_SOCKET" in Path(source).read_text()
                Path(library).write_text("kit.py stands in for this")
                return said()
            case ["devicectl", "device", "pasteboard", "copy", "--device", udid] if self.sim.faults.get("xcode-27"):
                self.sim.pasteboard = given if udid == UDID else self.sim.pasteboard
                return said()
            case ["simctl", "list", "-j", "devices"]:
                return said(self.devices())
            case ["simctl", verb, udid, *rest] if udid == UDID:
                return self.simctl(verb, rest)
        return 148, "", f"Invalid device or command: {words}\n"

    def devices(self) -> str:
        own = {"udid": UDID, "name": "Test iPhone", "state": self.sim.state, "isAvailable": True}
        own["dataPath"] = str(self.sim.data)
        other = own | {"udid": UDID.replace("AB", "CD"), "name": "Test iPad", "state": "Shutdown"}
        watch = own | {"udid": UDID.replace("AB", "EF"), "name": "Test Watch", "state": "Booted"}
        return json.dumps({"devices": {f"{RUNTIME}iOS-26-4": [own, other], f"{RUNTIME}watchOS-26-4": [watch]}})

    def simctl(self, verb: str, rest: list[str]) -> Answer:
        sim = self.sim
        if verb == "boot" or (verb, rest, sim.state) == ("bootstatus", ["-b"], "Shutdown"):
            sim.boot(0.5)
        if sim.state != "Booted":
            return 149, "", f"Unable to lookup in current state: {sim.state}\n"
        match [verb, *rest]:
            case ["boot"]:
                return said()
            case ["bootstatus", *_]:
                time.sleep(max(0, sim.ready_at - time.monotonic()))
                return said("Status=4294967295, isTerminal=YES\n\tFinished\n")
            case ["shutdown"]:
                sim.shut_down()
                return said()
            case ["pbpaste"]:
                return said(sim.pasteboard)
            case ["pbcopy"] if sim.faults.get("xcode-27") or sim.faults.get("deaf-pasteboard"):
                return said()
            case ["pbcopy"]:
                utf8 = "UTF-8" in self.environment.get("LC_ALL", "")
                sim.pasteboard = self.given if utf8 else self.given.encode().decode("mac_roman")
                return said()
            case ["ui", name]:
                return said(sim.settings.get(name, USUAL[name]) + "\n")
            case ["ui", name, value]:
                return self.keep(name, value)
            case ["location", "set", place]:
                return self.keep("location", place)
            case ["location", "clear"]:
                return self.keep("location", "")
            case ["keychain", "reset"]:
                return self.keep("keychain", "reset")
            case ["addmedia", file] if Path(file).is_file():
                return self.keep("media", file)
            case ["push", _, "-"]:
                return self.keep("push", self.given)
            case ["spawn", *command]:
                return self.spawn(command)
        return self.apps(verb, rest)

    def keep(self, name: str, value: str) -> Answer:
        self.sim.settings = {
            key: kept for key, kept in (self.sim.settings | {name: value}).items() if kept != USUAL.get(key, "")
        }
        return said()

    def spawn(self, command: list[str]) -> Answer:
        sim = self.sim
        match command:
            case ["launchctl", "list"]:
                labels = {app: f"UIKitApplication:{app}[e4bc][rb-legacy]" for app in sim.processes}
                labels[SPRINGBOARD] = "com.apple.SpringBoard"
                rows = [f"{process.pid}\t0\t{labels[app]}\n" for app, process in sim.processes.items()]
                return said(
                    "PID\tStatus\tLabel\n-\t0\tUIKitApplication:com.apple.Maps[1a2b][rb-legacy]\n" + "".join(rows)
                )
            case ["defaults", verb, domain, *rest] if "ReduceMotionEnabled" not in rest and "ccessibility" in domain:
                is_apples = domain == "com.apple.Accessibility"
                return change_domain(sim.preferences if is_apples else sim.domains.setdefault(domain, {}), verb, rest)
            case ["defaults", "export", domain, "-"]:
                return said(plistlib.dumps(sim.domains.get(Path(domain).name, {})).decode())
            case ["defaults", "read", _, "AppleKeyboards"] if "french-keyboard" in sim.faults:
                return said('(\n    "fr_FR@sw=AZERTY-French;hw=Automatic",\n    "emoji@sw=Emoji"\n)\n')
            case ["defaults", "read", _, key] if key in sim.settings or key in USUAL:
                return said(sim.settings.get(key, USUAL.get(key, "")) + "\n")
            case ["defaults", "write", _, "ReduceMotionEnabled" as key, "-bool", value]:
                return self.keep(key, str(int(value == "true")))
            case ["defaults", "write", ".GlobalPreferences.plist", key, *_, value]:
                return self.keep(key, value)
            case ["defaults", "delete", _, key]:
                return self.keep(key, USUAL.get(key, ""))
            case ["notifyutil", *words]:
                return self.keep("notifyutil", " ".join(words))
        return 1, "", f"The domain/default pair of {command[2:]} does not exist\n"

    def apps(self, verb: str, rest: list[str]) -> Answer:
        sim = self.sim
        match [verb, *rest]:
            case ["listapps"]:
                rows = (
                    f'    "{app}" =     {{\n        ApplicationType = {kind};\n    }};\n'
                    for app, kind in sim.installed.items()
                )
                return said("{\n" + "".join(rows) + "}\n")
            case ["launch", app, *arguments] if app in sim.installed:
                self.keep("arguments", " ".join(arguments))
                prefix = "SIMCTL_CHILD_"
                variables = {
                    name[len(prefix) :]: value for name, value in self.environment.items() if name.startswith(prefix)
                }
                return said(f"{app}: {sim.launch(app, variables)}\n")
            case ["terminate", app]:
                return said() if sim.end(app) else (3, "", "found nothing to terminate\n")
            case ["openurl", url] if sim.open_url(url):
                return said()
            case ["get_app_container", app, kind] if app in sim.installed:
                return said(f"{sim.data}/Containers/{'Data' if kind == 'data' else 'Bundle'}/Application/{app}\n")
            case ["install", bundle] if (Path(bundle) / "Info.plist").exists():
                app = re.findall(
                    r"CFBundleIdentifier</key>\s*<string>(.+?)<", (Path(bundle) / "Info.plist").read_text()
                )[0]
                sim.end(app)
                sim.installed[app] = "User"
                return said()
            case ["uninstall", app]:
                sim.end(app)
                sim.installed.pop(app, None)
                return said()
            case ["privacy", "reset", "all", _]:
                sim.permissions.clear()
                return said()
            case ["privacy", action, service, _] if service in SERVICES | {"pasteboard"}:
                (sim.permissions.add if action == "grant" else sim.permissions.discard)(service)
                return said()
        return 2, "", f"An error was encountered processing the command (domain=NSPOSIXErrorDomain, code=2): {verb}\n"
