"""Describes a build's public interface by running it: flags, JSON fields, exit codes and MCP tools.

`test_released.py` compares that with tests/data/released, which has the description of commit 2030b5a.
To describe another release, run that test with PIN=1 and TAPSIGHT_BINARY set to its program.
"""

import json
import re
import shlex
import socket

DUMP = '<hierarchy><node class="android.widget.Button" text="OK" clickable="true" bounds="[0,0][99,99]"/></hierarchy>'

# Each verb and sub-verb, with words that it accepts.
CALLS = """ui; diff; diff dump dump; find OK; describe OK; describe; screenshot; screenshot OK; state; logs; keyboard-state
snapshot; snapshot search OK; snapshot refs; snapshot show; snapshot tree; snapshot containers; snapshot within ok
snapshot locators ok; tap OK; tap; double-tap OK; long-press OK; button back; type a; type; fill OK a; fill a; paste a
select OK a; scroll down; scroll up 50%; swipe left; swipe 1,1 9,9; drag OK No; gesture pinch-out; gesture rotate-cw OK
gesture fling-up; multi-touch 1,1 2,2 3,3 4,4; touch OK; wait OK; assert OK; open about:blank; app list; app current
app launch a.b; app restart a.b; app stop a.b; app install dump; app uninstall a.b; app clear a.b; app grant a.b camera
app revoke a.b camera; app-state; app-state a.b; orientation; orientation landscape; updates hold; updates release
batch ui; batch; run flow; history; record-video; record-video start; record-video stop; stream-video; devices
daemon status; daemon stop; daemon start; doctor; android init; android ping; android stop; android info; android locked
android unlock; android key 66; ios boot; ios reboot; ios info; ios button siri; ios key a; ios key-combo cmd+a
ios key-sequence a b; web goto about:blank; web back; web forward; web reload; web url; web title; web tabs
web tabs list; web tabs new; web tabs switch 0; web tabs close; web contexts; web context; web dialog; web dialog accept
web dialog dismiss; web network; web query a; web text; web eval 1; web form OK; web date OK 2030-01-31; web hover OK
web upload OK dump; session start; session status; session restart; session stop; server start --port PORT
server stop --port PORT; server status --port PORT; demo; init; mcp; audit dump"""

# A value for a flag, by the flag's name or else by the name that the help gives to its value.
VALUES = {"TIME": "1s", "COUNT": "2", "LENGTH": "20", "SIZE": "20", "TOKENS": "9", "LEVELS": "2", "RATIO": "1",
          "DEGREES": "9", "1-100": "50", "N": "PORT", "X,Y": "1,1", "X,Y,WxH": "0,0,9x9", "FILE": "dump", "PATH": ".",
          "URL": "http://127.0.0.1:PORT", "NAME=VALUE": "A=b", "SCOPE": "inputs", "ROLE": "button", "LEVEL": "error",
          "STATE": "on", "KIND": "value", "WHICH": "last", "LIMITS": "minY=1", "--device": "web", "--platform": "web",
          "--artifact": "meta", "--client": "claude", "--junit": "junit", "--save": "saved", "--output": "out",
          "--report": "report", "--dest": "skills", "ui --format": "xml", "record-video --format": "gif",
          "stream-video --format": "raw"}  # fmt: skip
TARGET_FLAGS = dict.fromkeys(["--id", "--label", "--label-contains", "--label-regex", "--value", "--value-contains",
                              "--value-regex", "--container"], "TEXT")  # fmt: skip
TARGET_FLAGS |= {"--point": "X,Y", "--element-type": "ROLE", "--frame": "LIMITS"}

# One visit to the sample app, with a refusal of each common kind.
VISIT = """ui; ui --all; diff; find Settings; describe Settings; snapshot; snapshot search Settings; snapshot refs
snapshot tree; snapshot containers; screenshot --marks; state; logs; keyboard-state; app-state; orientation
scroll down 300; swipe down; updates hold; updates release; tap Settings; tap Nothing; tap "Export posts"; tap @99999
assert Nothing; wait Nothing --timeout 1ms; batch "tap 'Edit profile'"; fill "Display name" Bo; type x; paste y
select Country Japan; wait Save; assert Save; tap Save; history; history --save visit.flow; web url; web title; web tabs
web contexts; web query button; web text; web eval 1; web network; devices; daemon status; app list; tap; nothing
ui --from missing; ui --from dump; diff dump dump; ui --device wbe; init; init --print; help; run visit.flow --check
daemon stop; ui"""


def split_calls(text):
    return re.split(r"; |\n", text)


def listed_flags(tool, verb):
    """The flags in a verb's help, each with the name of its value."""
    page = tool(verb, "--help")
    flags = dict(re.findall(r"^ +(--[a-z-]+) (\S*)", page, re.MULTILINE))
    return (TARGET_FLAGS if "help targets" in page else {}) | flags


def is_misuse(tool, line, port):
    return tool.call(*line.replace("PORT", str(port)).split()).returncode == 64


def flag_lines(tool):
    """Each call alone, and with each flag of its verb."""
    for call in split_calls(CALLS):
        verb = call.split()[0]
        yield call
        for flag, value in listed_flags(tool, verb).items():
            given = value and (VALUES.get(f"{verb} {flag}") or VALUES.get(flag) or VALUES.get(value, "a"))
            yield f"{call} {flag} {given}".strip()


def accepted(tool, lines):
    """The command lines that are not refused as misuse. No device, browser or server is there to act on them."""
    (tool.cwd / "flow").write_text("ui")
    tool.env |= {"TAPSIGHT_BROWSER": "missing", "TAPSIGHT_APPIUM": "missing", "HOME": str(tool.cwd)}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        return [line for line in lines if not is_misuse(tool, line, closed.getsockname()[1])]


def fields(value, path=""):
    """The path and the type of each value in a JSON document."""
    if isinstance(value, dict):
        return set().union(*(fields(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return {f"{path} list"}.union(*(fields(inner, path + "[]") for inner in value))
    return {f"{path} {'number' if type(value) in (int, float) else type(value).__name__}"}


def outcomes(tool):
    """The exit status, the error's code and the JSON fields of each step of the visit."""
    found = []
    for words in [["open", tool.site.url("/lab/sample-app/index.html?live=0")], *map(shlex.split, split_calls(VISIT))]:
        done = tool.call("--json", *words)
        answer = json.loads(done.stdout)
        found.append({"verb": words[0], "exit": done.returncode, "code": answer.get("code"), "fields": fields(answer)})
    return found


def mcp_schemas(tool):
    """Each fact of the MCP tools' schemas and annotations, but for their descriptions."""
    requests = [{"jsonrpc": "2.0", "id": 1, "method": method} for method in ("initialize", "tools/list")]
    listed = json.loads(tool("mcp", input="".join(json.dumps(request) + "\n" for request in requests)).splitlines()[1])

    def facts(value, path):
        if isinstance(value, dict):
            return set().union(*(facts(inner, f"{path}.{key}") for key, inner in value.items() if key != "description"))
        return {f"{path} {json.dumps(one)}" for one in (value if isinstance(value, list) else [value])}

    return set().union(*(facts(schema, schema["name"]) for schema in listed["result"]["tools"]))
