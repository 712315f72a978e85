"""What can go wrong between a new machine and the first page."""

import os
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from pages import ROOT, write_offline_browser


def write_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_the_build_finds_homebrews_jdk_behind_the_systems_stubs(tmp_path):
    for name in ["java", "javac", "jar", "javadoc"]:
        write_program(tmp_path / "bin" / name, "echo Unable to locate a Java Runtime. >&2; exit 1")
        write_program(tmp_path / "keg/bin" / name, """echo 'openjdk version "21.0.1"' >&2""")
    write_program(tmp_path / "bin/brew", f'[ "$*" = "--prefix openjdk" ] && echo {tmp_path}/keg')
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.22)
        project(probe NONE)
        include({ROOT}/cmake/AndroidAgent.cmake)
        find_package(Java 17 REQUIRED COMPONENTS Development)""")
    environment = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    subprocess.run(["cmake", "-S", tmp_path, "-B", tmp_path / "build"], env=environment, check=True)
    assert f"={tmp_path}/keg/bin/javac" in (tmp_path / "build/CMakeCache.txt").read_text()


def test_a_browser_that_does_not_start_gives_way_to_the_next(cold, browser, tmp_path):
    write_program(stale := tmp_path / "bin/chromium", "echo its app has been deleted >&2; exit 1")
    (tmp_path / "bin/google-chrome").symlink_to(browser)
    cold.env["PATH"] = f"{tmp_path}/bin:{cold.env['PATH']}"
    page = cold.site.add("<h1>Hello</h1>")
    named = cold.refusal("device_unavailable", "open", page, env={"TAPSIGHT_BROWSER": str(stale)}, status=69)
    assert "has been deleted" in named["error"]
    answer = cold("open", page, env={"TAPSIGHT_BROWSER": ""})
    assert ("Hello" in answer, "bin/google-chrome, since" in answer, "has been deleted" in answer) == (True,) * 3


class WantsLogin(BaseHTTPRequestHandler):
    def do_GET(self):
        is_known = self.headers["Authorization"] == "Basic Ym86cGVyY2g="
        self.send_response(200 if is_known else 401)
        self.send_header("WWW-Authenticate", 'Basic realm="staging"')
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<h1>Welcome</h1>" if is_known else b"")


@contextmanager
def serving(tls=None):
    """Gives the server's host and port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), WantsLogin) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_a_server_that_wants_a_login_gets_a_hint_that_works(cold, tmp_path):
    cold.env["TAPSIGHT_BROWSER"] = str(write_offline_browser(tmp_path))  # The headless shell just shows the 401's body.
    with serving() as host:
        assert "USER:PASSWORD@ before the host" in cold.refusal("open_failed", "open", f"http://{host}")["hint"]
        assert "Welcome" in cold("open", f"http://bo:perch@{host}")


def test_an_untrusted_certificate_is_named(phone, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = ["-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run(["openssl", "req", *options, "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving(tls) as host:
        assert "does not trust" in phone.refusal("open_failed", "open", f"https://{host}")["hint"]
