"""The stand-in `xcrun`. What runs until it is told to stop is here; the rest is in simctl.py."""

import os
import select
import sys

from ios.wire import ask


def stream_log(udid: str) -> int:
    boot, seen = ask("log_lines", udid, None)[:2]
    print("Filtering the log data using the given predicate", flush=True)
    while (answer := ask("log_lines", udid, seen))[0] == boot:
        seen = answer[1]
        for line in answer[2]:
            print(line, flush=True)
    return 0


def record_video(words: list[str]) -> int:
    import signal  # These would slow every other call's start.
    import subprocess

    path = words[-1]
    if os.path.exists(path) and "--force" not in words:
        print("cannot save recorded video output into a file that already exists", file=sys.stderr)
        return 17
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    state = ask("claim_recorder")
    if state == "taken":
        print("Host recording is already in progress", file=sys.stderr)
        return 16
    open(path, "wb").close()
    if state == "off":
        return 0
    print("Recording started", file=sys.stderr, flush=True)
    frames = [bytes.fromhex(ask("panel_picture", 1))]
    while not signal.sigtimedwait({signal.SIGINT}, 0.2):
        frames.append(bytes.fromhex(ask("panel_picture", 1)))
    encode = ["ffmpeg", "-v", "error", "-y", "-r", "5", "-f", "image2pipe", "-i", "-", "-pix_fmt", "yuv420p", path]
    subprocess.run(encode, input=b"".join(frames), check=True)
    ask("release_recorder")
    print("Recording completed. Writing to disk.", file=sys.stderr)
    return 0


def main(words: list[str]) -> int:
    if words[:2] == ["simctl", "spawn"] and words[3:5] == ["log", "stream"] and "--predicate" in words:
        return stream_log(words[2])
    if words[:2] == ["simctl", "io"] and "recordVideo" in words:
        return record_video(words)
    if words[:2] == ["xcodebuild", "test-without-building"] and os.environ["USE_IP"] == "127.0.0.1":
        ask("start_runner", int(os.environ["USE_PORT"]))
        select.select([], [], [])
    reads = words[0] == "plutil" or any(verb in words for verb in ("pbcopy", "copy", "push"))
    given = sys.stdin.buffer.read().decode() if reads and select.select([0], [], [], 10)[0] else ""
    status, out, error = ask("xcrun", words, given, dict(os.environ))
    sys.stdout.buffer.write(out.encode())
    sys.stderr.buffer.write(error.encode())
    return int(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
