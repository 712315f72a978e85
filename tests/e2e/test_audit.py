"""`audit`, on transcripts that are written here in the two agents' formats."""

import base64
import io
import json
import random
import sys

import pytest
from PIL import Image

from harness import BINARY, THOROUGH


def picture(size, kind="PNG", noise=False):
    image = (
        Image.frombytes("RGB", size, random.Random(1).randbytes(size[0] * size[1] * 3))
        if noise
        else Image.new("RGB", size)
    )
    out = io.BytesIO()
    image.save(out, kind)
    return base64.b64encode(out.getvalue()).decode()


def stamp(second):
    return f"2026-03-01T10:{second // 60:02.0f}:{second % 60:06.3f}Z"


def claude_call(number, context, tool, at=0, model="claude-sonnet-4-5", **input):
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 90,
        "cache_read_input_tokens": context - 100,
        "output_tokens": 5,
    }
    content = [{"type": "tool_use", "id": f"call{number}", "name": tool, "input": input}]
    return {
        "type": "assistant",
        "timestamp": stamp(at),
        "message": {"id": f"reply{number}", "model": model, "usage": usage, "content": content},
    }


def claude_result(number, at=0, image=None):
    content = [{"type": "image", "source": {"media_type": "image/png", "data": image}}] if image else "private words"
    message = {"content": [{"type": "tool_result", "tool_use_id": f"call{number}", "content": content}]}
    return {"type": "user", "timestamp": stamp(at), "message": message, "toolUseResult": content}


def codex(kind, at=0, line="response_item", **payload):
    return {"timestamp": stamp(at), "type": line, "payload": {"type": kind, **payload}}


def tokens(total, last):
    return codex(
        "token_count",
        line="event_msg",
        info={"total_token_usage": {"input_tokens": total}, "last_token_usage": {"input_tokens": last}},
    )


def text_of(lines):
    return "".join((line if isinstance(line, str) else json.dumps(line)) + "\n" for line in lines)


CLAUDE = [
    claude_call(1, 1000, "Bash", command="adb shell input swipe 1 2 3 4"),
    claude_result(1),
    claude_call(2, 2000, "mcp__sim__screenshot"),
    claude_result(2, image=picture((420, 840))),
    claude_call(3, 3000, "Bash", at=10, command="sleep 3"),
    claude_call(3, 3000, "Bash", at=10, command="sleep 3"),
    claude_result(3, at=13.2),
    claude_call(
        4, 4000, "Bash", at=20, command="axe swipe --udid x && sleep 60; xcrun simctl io booted screenshot a.png"
    ),
    claude_result(4, at=25),
    {"type": "system", "subtype": "compact_boundary", "sessionId": "s"},
    claude_call(5, 500, "Bash", command="grep -r 'sleep 9' swipe screenshot"),
    '{"type": "assistant", "message": {"cut',
    {"type": "something-new"},
]
CLAUDE_TOTALS = {
    "lines": 13,
    "unreadableLines": 1,
    "images": 1,
    "imageTokens": 15 * 30,
    "contextTokens": 10500,
    "contextImageTokens": 900,
    "largestContext": 4000,
    "bareSleeps": 1,
    "bareSleepSeconds": 3,
    "sleepSeconds": 8,
    "swipes": 2,
    "screenshotsAfterSwipe": 1,
}


@pytest.mark.parametrize(
    "save",
    [str.encode, lambda text: text.encode("utf-8-sig"), lambda text: text.replace("\n", "\r\n").rstrip().encode()],
    ids=["plain", "BOM", "CRLF"],
)
def test_claude_code(cold, tmp_path, save):
    (tmp_path / "a.jsonl").write_bytes(save(text_of(CLAUDE)))
    assert cold.data("audit", tmp_path / "a.jsonl").items() >= CLAUDE_TOTALS.items()
    assert "private" not in cold("audit", tmp_path)


def test_a_resumed_session_counts_once_and_compressed_files_are_named(cold, tmp_path):
    (tmp_path / "subagents").mkdir()
    for name in ("a.jsonl", "subagents/b.jsonl", "old.jsonl.zst"):
        (tmp_path / name).write_text(text_of(CLAUDE))
    expected = CLAUDE_TOTALS | {"files": 2, "skippedFiles": 1, "lines": 26, "unreadableLines": 2}
    assert cold.data("audit", tmp_path, tmp_path / "a.jsonl").items() >= expected.items()


@pytest.mark.parametrize(
    ("model", "cost"), [("claude-opus-4-20250514", 1456), ("claude-opus-4-7", 3354), ("claude-opus-5", 3354)]
)
def test_the_price_goes_by_the_model(cold, model, cost):
    lines = [claude_call(1, 1000, "Read", model=model), claude_result(1, image=picture((1080, 2400), "JPEG"))]
    assert cold.data("audit", "-", input=text_of(lines))["imageTokens"] == cost


def test_codex(cold):
    image = [{"type": "input_image", "image_url": "data:image/png;base64," + picture((320, 640), "JPEG")}]
    lines = [
        codex("local_shell_call", call_id="a", action={"command": ["bash", "-lc", "idb ui swipe 1 2 3 4"]}),
        codex(
            "function_call",
            call_id="b",
            name="exec_command",
            arguments=json.dumps({"cmd": "adb exec-out screencap -p > a.png"}),
        ),
        tokens(1000, 1000),
        codex("function_call_output", call_id="c", output=image),
        tokens(3000, 2000),
        tokens(3000, 2000),
        codex(
            "function_call",
            call_id="d",
            name="shell",
            arguments=json.dumps({"command": ["pwsh", "-Command", "Start-Sleep -Milliseconds 500"]}),
        ),
        codex(
            "function_call",
            at=30,
            call_id="e",
            name="write_stdin",
            arguments=json.dumps({"chars": "", "yield_time_ms": 5000}),
        ),
        codex("function_call_output", at=32, call_id="e", output="private words"),
        codex("custom_tool_call", call_id="f", name="exec", input='await tools.exec_command({cmd: "sleep 4"})'),
        codex("", line="compacted"),
        tokens(3500, 500),
    ]
    expected = {
        "images": 1,
        "imageTokens": 200,
        "contextTokens": 3500,
        "contextImageTokens": 200,
        "bareSleeps": 3,
        "bareSleepSeconds": 6.5,
        "screenshotsAfterSwipe": 1,
    }
    assert cold.data("audit", "-", input=text_of(lines)).items() >= expected.items()


def test_what_is_no_transcript(cold, tmp_path):
    (tmp_path / "wide").write_text(text_of(CLAUDE), "utf-16")
    (tmp_path / "other").write_text('{"a": 1}\nhello\n')
    for name, cause in [("wide", "UTF-16"), ("other", "no line"), ("missing", "No such file"), (".", "no line")]:
        assert cause in cold.refusal("bad_input", "audit", tmp_path / name, status=65)["error"]


@pytest.mark.unsanitized
def test_a_huge_transcript_takes_under_100_mb(cold, tmp_path):
    photo = picture((1080, 2400), noise=True)
    odd_lines = ['{"a": "' + "a b " * 30_000_000 + '"}', '{"a": [' + "[]," * 2_000_000 + "0]}", "[" * 2_000_000]
    blocks = 36 if THOROUGH else 4
    path = tmp_path / "huge.jsonl"
    with path.open("w") as file:
        file.write(text_of(odd_lines))
        for block in range(blocks):
            calls = range(block * 10_000, (block + 1) * 10_000)
            file.write(
                text_of(
                    line
                    for n in calls
                    for line in (claude_call(n, 5000, "Bash", command="sleep 1"), claude_result(n, at=2))
                )
            )
            file.write(text_of([claude_result(f"photo{block}", image=photo)]))
    size = path.stat().st_size
    # A small process starts it, since a child of this one would inherit its peak.
    measure = "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], {}), 0)[2].ru_maxrss)"
    answer, peak = cold("-c", measure, BINARY, "audit", "--json", path, binary=sys.executable).splitlines()
    path.unlink()
    totals = json.loads(answer)["data"]
    megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{size / 1e9:.2f} GB in {megabytes:.0f} MB")
    assert size > (1e9 if THOROUGH else 2e8)
    assert (totals["images"], totals["imageTokens"], totals["bareSleeps"], totals["unreadableLines"]) == (
        blocks,
        blocks * 1456,
        blocks * 10_000,
        2,
    )
    assert megabytes < 100
