"""`checkpoint`, and `open --fresh`."""

import json

import pytest

from ios.simulator import PERCH

LOGIN = """<p id=who></p><button onclick="signIn()">Sign in</button><script>
const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
const opening = indexedDB.open("auth", 3);
opening.onupgradeneeded = () => opening.result.createObjectStore("users", {keyPath: "id"}).createIndex("name", "name");
const database = done(opening);
const users = async (mode) => (await database).transaction("users", mode).objectStore("users");
async function signIn() {
  document.cookie = "session=abc"; localStorage.token = "t\\ud800"; sessionStorage.tab = "s";
  await done((await users("readwrite")).put({id: 1, name: "Bo", since: new Date(5), key: new Uint8Array([7]), roles: new Map([["a", [1n, NaN]]]), photo: new Blob(["x"])}));
  show();
}
async function show() {
  const user = await done((await users()).index("name").get("Bo"));
  const whole = user && document.cookie == "session=abc" && localStorage.token == "t\\ud800" && sessionStorage.tab == "s" && +user.since == 5 &&
    user.key[0] == 7 && user.roles.get("a")[0] === 1n && await user.photo.text() == "x";
  who.textContent = whole ? "Signed in" : user || document.cookie || localStorage.length || sessionStorage.length ? "Half" : "Signed out";
}
show();
</script>"""


@pytest.fixture
def signed_in(cold, tmp_path):
    cold.cwd = tmp_path
    cold.url = cold.site.add(LOGIN)
    (tmp_path / "login.flow").write_text(f'open {cold.url}\ntap "Sign in"\nwait "Signed in"\ncheckpoint save bo')
    cold("run", "login.flow")
    return cold


def test_one_login_serves_four_browsers_at_once(signed_in, tmp_path):
    (tmp_path / "use.flow").write_text('checkpoint restore bo\nwait "Signed in"')
    flows = signed_in.data("run", *["use.flow"] * 4, "--jobs", "4")["flows"]
    assert len({flow["device"] for flow in flows if flow["ok"]}) == 4
    assert (signed_in.home / "checkpoints").stat().st_mode & 0o777 == 0o700
    assert signed_in("checkpoint", "list") == f"bo web {signed_in.site.url('')}"
    signed_in("checkpoint", "delete", "bo")
    signed_in.refusal("not_found", "checkpoint", "restore", "bo")
    signed_in.refusal("usage", "checkpoint", "delete", "../web", status=64)


def test_fresh_has_no_data_and_a_failed_restore_loses_none(signed_in):
    signed_in("open", signed_in.url, "--fresh")
    signed_in("wait", "Signed out")
    signed_in("checkpoint", "restore", "bo")
    signed_in("wait", "Signed in")
    file = signed_in.home / "checkpoints/bo/site.json"
    site = json.loads(file.read_text())
    site["storage"]["databases"][0]["stores"][0]["rows"] = [[1, ["Nonsense"]]]
    file.write_text(json.dumps(site))
    assert "as it was" in signed_in.refusal("bad_input", "checkpoint", "restore", "bo", status=65)["error"]
    signed_in("wait", "Signed in")


@pytest.mark.parametrize("device", ["android", "simulator"])
def test_an_apps_files_come_back_whole_or_not_at_all(request, device):
    phone = request.getfixturevalue(device)
    if device == "android":
        files, kept = phone.device.root / "data/data" / PERCH / "shared_prefs", "files.tar"
    else:
        files, kept = phone.sim.data / "Containers/Data/Application" / PERCH / "Documents", "container"
    files.mkdir(parents=True, exist_ok=True)
    (files / "my login").write_bytes(saved := bytes(range(256)) * 40)
    assert "key" in phone("checkpoint", "save", "bo").lower()
    (files / "my login").write_text("other")
    (files / "later").touch()
    assert "Home" in phone("checkpoint", "restore", "bo")
    assert {path.name: path.read_bytes() for path in files.iterdir()} == {"my login": saved}
    (files / "later").touch()
    archive = phone.home / "checkpoints/bo" / kept
    archive.write_bytes(archive.read_bytes()[:3000]) if device == "android" else archive.rename(archive.with_name("x"))
    phone.refusal("bad_input", "checkpoint", "restore", "bo", status=65)
    assert sorted(path.name for path in files.iterdir()) == ["later", "my login"]
    assert not list(files.parent.glob(".tapsight*"))
    assert "Home" in phone("open", PERCH, "--fresh")
    assert phone.record()["switches"]["cleared"] == PERCH if device == "android" else not list(files.iterdir())
    phone.refusal("unsupported", "checkpoint", "restore", "bo", "--device", "web", status=69)
