import pytest

pytest.register_assert_rewrite("harness")

from harness import Phone  # noqa: E402
from pages import Site, write_offline_browser  # noqa: E402


@pytest.fixture(scope="session")
def site():
    return Site()


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    return write_offline_browser(tmp_path_factory.mktemp("launcher"), "--remote-debugging-port=0")


@pytest.fixture(scope="session")
def phone(tmp_path_factory, browser, site):
    """A browser that tests share. Each opens its own page."""
    shared = Phone(tmp_path_factory.mktemp("home"), browser, site)
    yield shared
    shared("daemon", "stop", "--all")


@pytest.fixture
def cold(tmp_path, browser, site):
    """A home of the test's own, in which nothing runs yet."""
    own = Phone(tmp_path / "home", browser, site)
    yield own
    own.call("daemon", "stop", "--all")
