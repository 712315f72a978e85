"""`tapsight mcp`, through the official client and Inspector, and by hand where they cannot go."""

import base64
import io
import json
import subprocess

import pytest
from PIL import Image

from harness import BINARY, THOROUGH, count_tokens, until
from pages import ROOT

both_eras = pytest.mark.parametrize("era", ["legacy", "modern"])
META = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}


def task(phone):
    return [
        ["act", {"command": "open", "args": [phone.site.url("/lab/sample-app/index.html?live=0")]}],
        ["batch", {"steps": ["tap Settings", "tap 'Edit profile'"]}],
        ["act", {"command": "fill", "args": ["Display name", 'Zoë "$(id)"']}],
        ["act", {"command": "tap", "args": ["Save"]}],
        ["see", {"command": "assert", "args": ['Signed in as Zoë "$(id)"']}],
        ["act", {"command": "tap", "args": ["Export posts"]}],
        ["screenshot", {}],
    ]


def check_task(phone, results):
    assert [bool(result.get("isError")) for result in results] == [False] * 5 + [True, False]
    assert phone.page("byId('account').textContent") == 'Signed in as Zoë "$(id)"'
    assert results[0]["content"][0]["text"].startswith("App: Perch 402x874\n")
    assert results[5]["content"][0]["text"].startswith("error disabled: ")
    assert Image.open(io.BytesIO(base64.b64decode(results[6]["content"][1]["data"]))).size == (402, 874)


@both_eras
def test_the_official_client_does_a_task(phone, era):
    wrong = [["nothing", {}], ["see", {"command": "tap", "args": ["Home"]}], ["act", {"command": "tap", "target": "Home"}],
             ["act", {"command": "type", "args": ["--stdin"]}], ["screenshot", {"args": ["--output", "-"]}]]  # fmt: skip
    words = ["node", ROOT / "lab/mcp/client.mjs", BINARY, era, json.dumps(task(phone) + wrong)]
    listed, *results = json.loads(subprocess.check_output(words, env=phone.env, timeout=120))
    check_task(phone, results[:7])
    assert results[7] == {"code": -32602}
    assert all(result["content"][0]["text"].startswith("error usage") for result in results[8:])
    [tokens] = count_tokens(json.dumps(listed["tools"], separators=(",", ":")))
    print(f"{tokens} tokens")
    assert tokens <= 1500


@pytest.mark.parametrize("era", ["legacy", "modern"] if THOROUGH else ["modern"])
def test_the_inspector_does_a_task(phone, era, tmp_path):
    def inspect(*words):
        settings = [
            word
            for name, value in phone.env.items()
            if name.startswith("TAPSIGHT")
            for word in ("-e", f"{name}={value}")
        ]
        program = [ROOT / "lab/mcp/node_modules/.bin/mcp-inspector", "--cli", BINARY, "mcp", "--protocol-era", era]
        done = subprocess.run(
            [*program, *words, *settings],
            env=phone.env | {"HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            timeout=60,
        )
        assert done.returncode in (0, 5), done.stderr
        return json.loads(done.stdout)

    def call(name, given):
        pairs = [word for key, value in given.items() for word in ("--tool-arg", f"{key}={json.dumps(value)}")]
        return inspect("--method", "tools/call", "--tool-name", name, *pairs)

    assert len(inspect("--method", "tools/list", "--strict")["tools"]) == 6
    check_task(phone, [call(*step) for step in task(phone)])


def request(number, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": {"_meta": META} | params}) + "\n"


@pytest.mark.parametrize("daemon", ["0", "1"], ids=["daemon", "no daemon"])
def test_a_cancel_lifts_the_finger_and_gets_no_reply(cold, daemon):
    cold.show("<button>Hold</button><button>Next</button>")
    with cold.start("mcp", stdin=subprocess.PIPE, env={"TAPSIGHT_NO_DAEMON": daemon}) as server:
        server.stdin.write(
            request(1, "tools/call", name="batch", arguments={"steps": ["long-press Hold --duration 50s", "tap Next"]})
        )
        server.stdin.flush()
        until(lambda: cold.touches)
        server.stdin.write('{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}\n')
        said = server.communicate(request(2, "tools/call", name="see", arguments={"command": "ui"}), timeout=30)[0]
    assert [json.loads(line)["id"] for line in said.splitlines()] == [2]
    assert (cold.touches, cold.clicks) == (["touchstart", "touchcancel"], [])


def test_a_long_call_sends_progress_if_it_has_a_token(cold):
    cold.show("<p>Loading</p>")
    wait = {"command": "wait", "args": ["Done", "--timeout", "50s"]}
    with cold.start("mcp", stdin=subprocess.PIPE) as server:
        server.stdin.write(request(1, "tools/call", name="see", arguments=wait, _meta=META | {"progressToken": "a"}))
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["params"] == {"progressToken": "a", "progress": 1}
        server.terminate()


def test_it_promises_neither_batches_nor_read_only_tools_that_write(cold):
    lines = request(1, "initialize", protocolVersion="2025-03-26") + request(2, "tools/list")
    hello, listed, listen = map(json.loads, cold("mcp", input=lines + request(3, "subscriptions/listen")).splitlines())
    assert hello["result"]["protocolVersion"] == "2024-11-05"
    assert [tool["name"] for tool in listed["result"]["tools"] if tool["annotations"]["readOnlyHint"]] == [
        "screenshot",
        "help",
    ]
    assert (hello["result"]["capabilities"], listen["error"]["code"]) == ({"tools": {}}, -32601)


def test_a_command_cannot_read_the_protocols_input(cold):
    with cold.start("mcp", stdin=subprocess.PIPE) as server:
        server.stdin.write(request(1, "tools/call", name="see", arguments={"command": "ui", "args": ["--from", "-"]}))
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["result"]["content"][0]["text"].startswith("error bad_input")
        assert json.loads(server.communicate(request(2, "server/discover"), timeout=30)[0])["id"] == 2


def test_bad_messages_get_their_errors_and_the_server_goes_on(cold):
    old = {"_meta": META | {"io.modelcontextprotocol/protocolVersion": "1999-01-01"}}
    lines = ["{\n", "[1]\n", "[" * 99999 + "\n", request(1, "tools/list", _meta={}), request(2, "tools/list", **old), request(3, "prompts/list"),
             request(4, "tools/call", name="see", arguments=3), "\r\n", request("five", "server/discover")]  # fmt: skip
    replies = [json.loads(line) for line in cold("mcp", input="".join(lines)).splitlines()]
    assert [reply["error"]["code"] for reply in replies[:-1]] == [
        -32700,
        -32600,
        -32700,
        -32602,
        -32022,
        -32601,
        -32602,
    ]
    assert (replies[-1]["id"], replies[-1]["result"]["supportedVersions"]) == ("five", ["2026-07-28"])
    assert not cold.home.exists()
