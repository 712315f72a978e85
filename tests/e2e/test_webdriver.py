"""Sessions on the real Appium and Selenium Grid, and on stand-ins for the drivers that need a phone."""

import base64
import json
import ssl
import subprocess

import psutil
import pytest

from harness import ref, until
from webdriver.drivers import Driver, uiautomator2, xcuitest
from webdriver.proxy import TunnelProxy
from webdriver.servers import APPIUM, appium_capabilities, ask, chrome_capabilities, free_port


def test_a_session_runs_through_a_grid(remote, grid):
    remote.connect(grid.url, chrome_capabilities(remote.browser))
    like = ref(remote.sample(), '"Like 10"')
    assert remote("tap", like) == f'~ {like} Button "Liked 11"'
    assert remote.data("scroll", "down", "300")["moved"]["y"] == 300 == remote.page("scrollY")
    assert "is running" in remote("session", "status")
    assert remote("session", "stop") == "stopped webdriver"
    until(lambda: remote.session.split("/")[-1] not in json.dumps(ask(f"{grid.url}/status")))
    remote.refusal("no_device", "session", "status", status=69)


def test_an_expired_session_says_the_way_back(appium):
    appium.show("<button>One</button>")
    ask(appium.session, method="DELETE")
    refusal = appium.refusal("no_device", "tap", "One", status=69)
    assert ("expired" in refusal["error"], refusal["sent"]) == (True, False)
    appium(*refusal["hint"].partition("tapsight ")[2].split())
    assert '"Two"' in appium.show("<button>Two</button>")


def test_frames_dialogs_and_new_windows(appium):
    inner = appium.site.add("<button onclick='this.textContent = `Done`'>Inner</button>", host="localhost")
    other = appium.site.add("<h1>Elsewhere</h1>")
    appium.show(f"""<iframe src='{inner}'></iframe><button onclick='answer = prompt("Who?")'>Ask</button>
        <a href='{other}' target=_blank>Away</a>""")
    assert '"Done"' in appium("tap", "Inner")
    assert '"Who?"' in appium("tap", "Ask")
    appium("type", "Bo")
    appium("tap", "OK")
    assert appium.page("answer") == "Bo"
    assert '"Elsewhere"' in appium("tap", "Away")


def test_a_batch_stops_when_the_page_rewrites_a_field(appium):
    appium.show("<input aria-label=Count onchange='value = 9'><input aria-label=Note><button>Order</button>")
    refusal = appium.refusal("text_mismatch", "batch", "fill Count 30", "fill Note x", "tap Order")
    assert "30 was entered, and has become 9" in refusal["error"]


def test_a_local_appium_is_started_checked_and_stopped(remote):
    port = free_port()
    remote.env["TAPSIGHT_BROWSER"] = "nowhere"
    assert "appium" not in remote.call("doctor").stderr.replace(str(remote.home), "")
    remote.env["TAPSIGHT_APPIUM"] = str(APPIUM)
    remote.refusal("device_unavailable", "server", "status", status=69)
    assert f"runs at http://127.0.0.1:{port}" in remote("server", "start", "--port", port, "--no-allow-adb-shell")
    [listener] = [one for one in psutil.net_connections() if one.laddr.port == port and one.status == "LISTEN"]
    assert listener.laddr.ip == "127.0.0.1"
    (caps := remote.home / "caps.json").write_bytes(json.dumps(appium_capabilities(remote.browser)).encode("utf-16"))
    assert "started" in remote("session", "start", "--caps", caps, "--enable-network-log")
    assert '"Here"' in remote("goto", remote.site.add("<p>Here"))
    checks = {check["name"]: check for check in remote.data("doctor")["checks"]}
    assert all(checks[name]["ok"] for name in ["node", "appium", "drivers", "session"])
    family = [psutil.Process(listener.pid), *psutil.Process(listener.pid).children(recursive=True)]
    assert remote("server", "stop") == f"stopped webdriver, Appium at http://127.0.0.1:{port}"
    assert not [one for one in psutil.wait_procs(family, timeout=10)[1] if one.status() != "zombie"]


@pytest.mark.parametrize("text", ["", "[1]", '{"a": "SECRET', '{"firstMatch": 3}', "[" * 100_000])
def test_bad_capabilities_are_refused_without_being_repeated(cold, tmp_path, text):
    (caps := tmp_path / "caps.json").write_text(text)
    words = ["session", "start", "--server-url", f"http://127.0.0.1:{free_port()}", "--caps", caps]
    assert "SECRET" not in json.dumps(cold.refusal("bad_input", *words, status=65))


def certified(folder, name):
    """A server's TLS settings, and the file of its self-signed certificate."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    request = f"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cloud -addext subjectAltName={name}"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return tls, certificate


def test_a_cloud_is_verified_and_its_credentials_are_never_printed(remote, tmp_path):
    tls, certificate = certified(tmp_path, "IP:127.0.0.1")

    def route(path, _):
        if path == "/session":
            return {"sessionId": "one", "capabilities": {"platformName": "Android"}}
        raise LookupError("no device for tester with s3cr3t/key and t0ken-value")

    cloud = Driver(route, tls)
    (caps := tmp_path / "caps.json").write_text(
        '{"platformName": "Android", "cloud:options": {"accessKey": "t0ken-value"}}'
    )
    start = ["session", "start", "--caps", caps, "--server-url", cloud.url.replace("//", "//tester:s3cr3t%2Fkey@")]
    said = [remote.refusal("device_unavailable", *start, status=69)]
    remote.env["SSL_CERT_FILE"] = str(certificate)
    said += [remote.refusal("device_unavailable", *start[:-1], start[-1].replace("127.0.0.1", "localhost"), status=69)]
    assert all("certificate" in refusal["error"] for refusal in said)
    assert cloud.authorizations == []
    said += [remote.data(*start), remote.data("devices"), remote.data("session", "status"), remote.call("ui").stderr]
    assert "no device for *** with *** and ***" in said[-1]
    assert set(cloud.authorizations) == {"Basic " + base64.b64encode(b"tester:s3cr3t/key").decode()}
    said += [log.read_text() for log in remote.home.glob("*/daemon.log")]
    assert not any(secret in json.dumps(said) for secret in ["s3cr3t", "t0ken"])
    [record] = remote.home.glob("*/webdriver.json")
    assert record.stat().st_mode & 0o077 == 0


def test_a_cloud_is_reached_through_the_company_proxy(remote, tmp_path):
    tls, certificate = certified(tmp_path, "DNS:cloud.invalid")
    cloud = Driver(lambda *_: {"sessionId": "one", "capabilities": {"platformName": "Android"}}, tls)
    proxy = TunnelProxy(cloud.server.server_address, "me:pr0xy-key")
    remote.env = {name: value for name, value in remote.env.items() if not name.lower().endswith("_proxy")}
    remote.env["SSL_CERT_FILE"] = str(certificate)
    start = ["session", "start", "--server-url", "https://cloud.invalid"]
    for wrong in [proxy.url.replace("pr0xy-key", "wr0ng-key"), "http://me:wr0ng-key@[bad"]:
        refusal = remote.refusal("device_unavailable", *start, status=69, env={"HTTPS_PROXY": wrong})
        assert "HTTPS_PROXY" in refusal["hint"]
        assert "wr0ng" not in json.dumps(refusal)
    assert proxy.tunnels == []
    assert remote.data(*start, env={"HTTPS_PROXY": proxy.url})["sessionId"] == "one"
    assert remote.data("app-state")["state"] == "loading"  # The daemon goes the same way.
    assert proxy.tunnels == ["cloud.invalid:443"] * len(cloud.authorizations)


def fill_in_the_profile(app):
    app("tap", "Settings")
    app("tap", "Edit profile")
    assert app.data("fill", "Display name", "Bo Li")["readBack"] == "exact"
    app("tap", "Save")
    app("wait", "Signed in as Bo Li")
    assert app.data("screenshot")["width"] == app.data("ui")["screen"]["width"]


def test_an_android_app_through_a_stand_in_driver(remote, android):
    remote("session", "start", "--server-url", Driver(uiautomator2(android.device)).url)
    assert "411x914" in remote("open", "perch://home")
    fill_in_the_profile(remote)
    assert android.record()["account"] == "Signed in as Bo Li"


def test_an_ios_app_through_a_stand_in_driver(remote, runner):
    remote.connect(Driver(xcuitest(runner.env["TAPSIGHT_WDA_URL"])).url, {"platformName": "iOS"})
    fill_in_the_profile(remote)
    assert runner.page("byId('account').textContent") == "Signed in as Bo Li"


def test_a_server_that_does_not_answer_costs_no_session(remote):
    server = Driver(lambda *_: {"sessionId": "one", "capabilities": {"platformName": "Android"}})
    remote("session", "start", "--server-url", server.url)
    server.server.shutdown()
    server.server.server_close()
    for verb in ["start", "stop", "stop"]:
        assert "daemon stop" in remote.refusal("device_unavailable", "session", verb, status=69)["hint"]
    assert remote("daemon", "stop") == "stopped webdriver"
