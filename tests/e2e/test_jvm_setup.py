"""What comes before an APK runs: the checks of its file, and the download of Android."""

import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from zipfile import ZipFile

import pytest

from harness import BINARY
from pages import ROOT

SAMPLE = BINARY.parent / "share/tapsight/sample.apk"


def repack(path, added=(), without=""):
    with ZipFile(SAMPLE) as sample, ZipFile(path, "w") as apk:
        for name in set(sample.namelist()) - {without}:
            apk.writestr(name, sample.read(name))
        for name in added:
            apk.writestr(name, "")
    return path


def compile_manifest(folder, attributes="", children=""):
    aapt2 = folder / "aapt2"
    aapt2.write_bytes(ZipFile(ROOT / ".jars/aapt2.jar").read("aapt2"))
    aapt2.chmod(0o755)
    (folder / "manifest.xml").write_text(
        '<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="com.example.shop" '
        f"{attributes}>{children}</manifest>"
    )
    apk = folder / "linked.apk"
    subprocess.run(
        [aapt2, "link", "-I", ROOT / ".jars/android-26.jar", "--manifest", folder / "manifest.xml", "-o", apk],
        check=True,
    )
    with ZipFile(apk, "a") as archive:
        archive.writestr("classes.dex", "")
    return apk


def test_an_apk_that_cannot_run_is_refused_before_any_download(cold, tmp_path):
    cold.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")

    def refusal(apk, code="bad_input", status=65):
        answer = cold.refusal(code, "open", apk, status=status)
        return f"{answer['error']}; {answer['hint']}"

    flutter = repack(tmp_path / "flutter.apk", ["lib/arm64-v8a/libflutter.so"])
    assert re.search(r"Flutter.*libflutter\.so.*emulator.*web-server", refusal(flutter, "unsupported", 69))
    native = repack(tmp_path / "native.apk", ["lib/x86_64/libhermes.so"])
    assert re.search(r"React Native.*libhermes\.so", refusal(native, "unsupported", 69))
    newer = compile_manifest(tmp_path, children='<uses-sdk android:minSdkVersion="99"/>')
    assert "needs API level 99" in refusal(newer, "unsupported", 69)

    assert "part of a split app" in refusal(compile_manifest(tmp_path, 'split="config.de"'))
    assert "has no code" in refusal(repack(tmp_path / "empty.apk", without="classes.dex"))
    assert "is a bundle" in refusal(repack(tmp_path / "app.aab", ["BundleConfig.pb"], "AndroidManifest.xml"))
    assert "no valid AndroidManifest" in refusal(
        repack(tmp_path / "x.apk", ["AndroidManifest.xml"], "AndroidManifest.xml")
    )
    (cut := tmp_path / "cut.apk").write_bytes(SAMPLE.read_bytes()[:-100])
    assert "is damaged" in refusal(cut)
    with cut.open("wb") as huge:
        huge.truncate(1_000_000_001)
    assert "larger than 1 GB" in refusal(cut)
    assert "there is no file" in refusal(tmp_path / "missing.apk")
    assert not (tmp_path / "cache").exists()


@pytest.fixture
def mirror():
    """Serves `body` for any path, but ends each response after `at_once` bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(re.sub(r"\D", "", self.headers.get("Range", "0")))
            server.starts.append(start)
            self.send_response(206 if start else 200)
            self.end_headers()
            self.wfile.write(server.body[start : start + server.at_once])

        def log_message(self, *words):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.starts = []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()


def test_a_download_resumes_and_is_checked(cold, mirror, tmp_path):
    """Android's jar is empty here, so that nothing is linked from it."""
    (jars := tmp_path / "cache/tapsight/jvm/jars").mkdir(parents=True)
    *others, wanted = (
        f"{name}-{version}.jar"
        for name, version in re.findall(
            r"^\w+ .*?:(.*?):(\S+)", (ROOT / "agents/jvm/jars.txt").read_text(), re.MULTILINE
        )
    )
    for name in others:
        (jars / name).touch()
    whole = (ROOT / ".jars/jvm" / wanted).read_bytes()
    cold.env = {name: value for name, value in cold.env.items() if not name.lower().endswith("_proxy")} | {
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "TAPSIGHT_MAVEN_MIRROR": f"http://127.0.0.1:{mirror.server_port}/maven",
    }

    def failure():
        return cold.refusal("device_unavailable", "open", SAMPLE, status=69)["error"]

    mirror.body, mirror.at_once = whole[::-1], len(whole)
    assert "checksum is not the pinned one" in failure()
    assert not list(jars.glob(f"{wanted}*"))

    mirror.body, mirror.at_once, mirror.starts = whole, 300_000, []
    assert "ended early" in failure()
    assert "could not prepare Android" in failure()
    assert mirror.starts == [0, 300_000, 600_000, 900_000]
    assert (jars / wanted).read_bytes() == whole
