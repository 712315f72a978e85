import re
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

from android.device import AndroidDevice  # noqa: E402
from harness import THOROUGH, AndroidPhone, IosPhone, Phone, RemotePhone  # noqa: E402
from ios.device import IosDevice  # noqa: E402
from ios.simulator import PERCH, UDID  # noqa: E402
from pages import ROOT, Site, write_offline_browser  # noqa: E402
from probe.build import build as build_probe  # noqa: E402
from webdriver.servers import Grid, appium_capabilities, start_appium  # noqa: E402

# A shell has its background jobs ignore SIGINT, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def site():
    return Site()


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    """The headless shell takes a third less time. In CI, the census and the WebDriver tests use the full browser."""
    return write_offline_browser(tmp_path_factory.mktemp("launcher"), "--remote-debugging-port=0", shell=not THOROUGH)


@pytest.fixture(scope="session")
def shared_phone(tmp_path_factory, browser, site):
    shared = Phone(tmp_path_factory.mktemp("home"), browser, site)
    yield shared
    shared("daemon", "stop", "--all")


@pytest.fixture
def phone(shared_phone):
    """A browser that tests share. Each opens its own page, which is closed so that it cannot slow the next."""
    yield shared_phone
    shared_phone.call("open", "about:blank", "--quiet", "--no-wait")


@pytest.fixture
def cold(tmp_path, browser, site):
    """A home of the test's own, in which nothing runs yet."""
    own = Phone(tmp_path / "home", browser, site)
    yield own
    own.call("daemon", "stop", "--all")


@pytest.fixture(scope="session")
def android_device(tmp_path_factory):
    device = AndroidDevice(tmp_path_factory.mktemp("android"))
    yield device
    device.stop()


@pytest.fixture
def android(tmp_path, browser, site, android_device):
    """The test device on its timeline, and a home in which nothing runs yet."""
    android_device.lab("reset")
    own = AndroidPhone(tmp_path / "home", browser, site, android_device)
    yield own
    android_device.lab("unset", "stall")
    own.call("daemon", "stop", "--all")
    android_device.lab("kill-agent")
    android_device.lab("rest")
    if not android_device.server_listens():
        android_device.start_server()
    if b"device" not in android_device.adb("get-state").stdout:
        android_device.plug_in()


@pytest.fixture
def stock(android):
    android.env["TAPSIGHT_ANDROID_AGENT"] = "off"
    return android


@pytest.fixture
def compose(android):
    android.lab("set", "toolkit", "compose")
    android.lab("restart")
    return android


@pytest.fixture
def recycler(android):
    android.lab("set", "toolkit", "recycler")
    android.lab("restart")
    return android


@pytest.fixture
def jvm(tmp_path, browser, site):
    """A home in which nothing runs yet. The tests share one runtime, which the first of them sets up."""
    own = Phone(tmp_path / "home", browser, site)
    own.env["XDG_CACHE_HOME"] = str(ROOT / "build/cache")
    yield own
    own.call("daemon", "stop", "--all")


@pytest.fixture(scope="session")
def probe_apk():
    return build_probe()


@pytest.fixture
def probe(jvm, probe_apk):
    jvm("open", probe_apk)
    return jvm


@pytest.fixture(scope="session")
def ios_device(tmp_path_factory):
    device = IosDevice(tmp_path_factory.mktemp("ios"))
    yield device
    device.stop()


@pytest.fixture
def simulator(tmp_path, browser, site, ios_device):
    """The iOS test device on its timeline, and a home in which nothing runs yet."""
    ios_device.reset()
    own = IosPhone(tmp_path / "home", browser, site, ios_device, UDID)
    yield own
    own.call("daemon", "stop", "--all")
    ios_device.simulator.screen.tabs[PERCH].ask("Page.navigate", url="about:blank")  # Its spinner would slow others.


@pytest.fixture
def runner(simulator):
    simulator.env["TAPSIGHT_DEVICE"] = "wda"
    return simulator


@pytest.fixture(scope="session")
def appium_server(tmp_path_factory):
    server = start_appium(tmp_path_factory.mktemp("appium"))
    yield server
    server.stop()


@pytest.fixture
def grid(tmp_path_factory):
    servers = Grid(tmp_path_factory.mktemp("grid"), nodes=2)
    yield servers
    servers.stop()


@pytest.fixture
def remote(tmp_path, site):
    """A home with no session yet."""
    own = RemotePhone(tmp_path / "home", write_offline_browser(tmp_path), site)
    own.browser = tmp_path / "browser"
    yield own
    own.call("daemon", "stop", "--all")


@pytest.fixture
def appium(remote, appium_server):
    return remote.connect(appium_server.url, appium_capabilities(remote.browser))


@pytest.fixture
def desk(phone, tmp_path):
    """The shared browser, used from an empty folder."""
    phone.cwd = tmp_path
    yield phone
    phone.cwd = None


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Deselect the tests that only_thorough.txt names.")
    parser.addoption("--dumps", help="A folder of more screen dumps to make bundles of.")
    parser.addoption("--rotation", help="Run all the shared iOS tests in this one. By default they take turns.")


def deselect_thorough_tests(config, items):
    names = Path(__file__).with_name("only_thorough.txt").read_text().splitlines()
    deselected = [item for item in items if f"{item.path.name}::{item.name}" in names]
    items[:] = [item for item in items if item not in deselected]
    config.hook.pytest_deselected(items=deselected)


def pytest_deselected(items):
    """An xdist worker sends its `workeroutput` to the main process when it finishes."""
    for item in items:
        getattr(item.config, "workeroutput", {}).setdefault("deselected", []).append(item.nodeid)


def pytest_testnodedown(node):
    """xdist does not forward deselections to the summary. Every worker has the same list, so it is added only once."""
    reporter = node.config.pluginmanager.get_plugin("terminalreporter")
    if deselected := getattr(node, "workeroutput", {}).get("deselected"):
        reporter.stats["deselected"] = deselected


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """One worker gets all the tests that need a device or a server that is slow to start."""
    if config.getoption("--quick"):
        deselect_thorough_tests(config, items)
    for item in items:
        if "android_device" in item.fixturenames or re.search(r"\[(android|stock|compose|recycler)\b", item.name):
            item.add_marker(pytest.mark.xdist_group("android"))
        elif "ios_device" in item.fixturenames or re.search(r"\[(simulator|runner)\b|_run\[(ios|recovery)", item.name):
            item.add_marker(pytest.mark.xdist_group("ios"))
        elif "appium_server" in item.fixturenames or "[appium]" in item.name:
            item.add_marker(pytest.mark.xdist_group("appium"))
