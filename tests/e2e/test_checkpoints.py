"""`checkpoint`, and `open --fresh`."""

import json
import os
import signal
import stat
import tarfile
from contextlib import suppress

import pytest

from harness import until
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


def app_folder(phone):
    """One of the sample app's private folders."""
    if hasattr(phone, "sim"):
        return phone.sim.data / "Containers/Data/Application" / PERCH / "Documents"
    return phone.device.root / "data/data" / PERCH / "shared_prefs"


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
    files, kept = app_folder(phone), "files.tar" if device == "android" else "container"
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
    assert not list(files.glob("*"))
    assert device != "android" or "cleared" not in phone.record()["switches"]  # `pm clear` would delete the app's keys.
    phone.refusal("unsupported", "checkpoint", "restore", "bo", "--device", "web", status=69)


STORE = """<h1>Store</h1><script>
const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
async function use(work) {
  const opening = indexedDB.open("notes");
  opening.onupgradeneeded = () => opening.result.createObjectStore("all", {autoIncrement: true});
  const database = await done(opening);
  const result = await done(work(database.transaction("all", "readwrite").objectStore("all")));
  database.close();
  return result;
}
const add = (value) => use((store) => store.add(value));
const all = () => use((store) => store.getAll());
const kinds = async () => (await all()).map((value) => value.constructor.name).join();
const newKey = () => crypto.subtle.generateKey({name: "AES-GCM", length: 128}, false, ["encrypt"]);
</script>"""


def test_save_refuses_what_it_could_not_put_back_and_keeps_the_older_checkpoint(cold):
    cold("open", cold.site.add(STORE))
    # This text travels in two parts.
    cold.page(
        "(async () => { await add('a😀'.repeat(800000)); await add(-0); await add(3); await use((store) => store.delete(3)) })()"
    )
    cold("checkpoint", "save", "bo")
    for value, named in [
        ("await newKey()", "the CryptoKey in the store all of the database notes"),
        ("((loop) => (loop.self = loop))({})", "contains itself"),
        ("new Blob(Array(100).fill(new Blob([new Uint8Array(1 << 20)])))", "128 MB"),
    ]:
        key = cold.page(f"(async () => add({value}))()")
        assert named in cold.refusal("unsupported", "checkpoint", "save", "bo", status=69)["error"]
        cold.page(f"use((store) => store.delete({key}))")
    cold("checkpoint", "restore", "bo")
    assert cold.page("all().then(([text, zero]) => text == 'a😀'.repeat(800000) && Object.is(zero, -0))")
    assert cold.page("add('next')") == 4


@pytest.mark.parametrize("fault", ["refused", "killed"])
def test_a_site_gets_its_old_data_back_with_values_that_no_checkpoint_holds(cold, fault):
    url = cold.site.add(STORE)
    cold("open", url)
    cold.page("add('new')")
    cold("checkpoint", "save", "bo")
    cold.page("document.cookie = 'who=old'; localStorage.who = 'old'; newKey().then(add)")
    file = cold.home / "checkpoints/bo/site.json"
    site = json.loads(file.read_text())
    [store] = site["storage"]["databases"][0]["stores"]

    def is_half_replaced():
        with suppress(KeyError, AssertionError):  # The tab is being replaced.
            return cold.page("location.host && !localStorage.who")

    if fault == "refused":  # By the browser, after the old database has been deleted.
        store["rows"] = [[True, "a key cannot be a boolean"]]
        file.write_text(json.dumps(site))
        assert "as it was" in cold.refusal("bad_input", "checkpoint", "restore", "bo", status=65)["error"]
    else:
        store["rows"] = [[key, key] for key in range(1, 20_000)]
        file.write_text(json.dumps(site))
        daemon = cold.daemon_pid
        with cold.start("checkpoint", "restore", "bo") as restore:
            until((cold.folder / "site-backup.json").exists)
            until(is_half_replaced)
            restore.kill()
            os.kill(daemon, signal.SIGKILL)
        assert "restore was interrupted" in cold("open", url)
    cold("wait", "Store")
    state = "(async () => [document.cookie, localStorage.who, await kinds(), (await indexedDB.databases()).length])()"
    assert cold.page(state) == ["who=old", "old", "String,CryptoKey", 1]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize("moves", [1, 4])
def test_the_next_command_rolls_back_android_files_that_were_half_replaced(android, moves):
    data, tools = android.device.root / "data/data" / PERCH, android.device.root / "bin"
    write_files(data, {"databases/a": "new", "files/b": "new"})
    android("open", PERCH, "--quiet")
    android("checkpoint", "save", "bo")
    android("open", PERCH, "--fresh", "--quiet")
    write_files(data, old := {"databases/a": "old", "shared_prefs/c": "old"})
    # After some moves, no more succeed, as on a device that has died.
    (tools / "mv").write_text(
        f'#!/bin/sh\necho >>"$0.count"\n[ $(wc -l <"$0.count") -le {moves} ] && exec /bin/mv "$@"'
    )
    (tools / "mv").chmod(0o755)
    try:
        assert "the next command" in android.refusal("bad_input", "checkpoint", "restore", "bo", status=65)["error"]
        assert "could not be rolled back" in android.call("ui").stderr
    finally:
        (tools / "mv").unlink()
        (tools / "mv.count").unlink()
    assert contents(data) != old
    assert "restore was interrupted" in android("open", PERCH)
    assert contents(data) == old
    android("open", PERCH, "--fresh", "--quiet")


@pytest.mark.parametrize("device", ["android", "simulator"])
def test_a_restore_keeps_the_data_that_it_replaces(request, device):
    phone = request.getfixturevalue(device)
    files = app_folder(phone)
    write_files(files, {"login": "test"})
    phone("checkpoint", "save", "bo")
    write_files(files, {"login": "personal"})
    backup = phone.data("checkpoint", "restore", "bo")["backup"]
    assert (files / "login").read_text() == "test"
    write_files(files, {"login": "later"})
    undone = phone.data("checkpoint", "restore", backup)["backup"]
    assert (files / "login").read_text() == "personal"
    phone("checkpoint", "restore", undone, "--quiet")
    phone("checkpoint", "restore", backup, "--quiet")
    assert (files / "login").read_text() == "personal"
    phone("checkpoint", "restore", undone, "--quiet")
    assert (files / "login").read_text() == "later"
    (files / "login").unlink()


def test_data_that_cannot_be_backed_up_is_replaced_only_if_asked(android):
    files = app_folder(android)
    files.mkdir(parents=True, exist_ok=True)
    android("checkpoint", "save", "bo")
    with (files / "video").open("wb") as video:
        os.posix_fallocate(video.fileno(), 0, 60 << 20)
    assert "--no-backup" in android.refusal("unsupported", "checkpoint", "restore", "bo", status=69)["hint"]
    assert (files / "video").exists()
    android("checkpoint", "restore", "bo", "--no-backup", "--quiet")
    assert not (files / "video").exists()


def test_androids_checkpoint_passes_over_sockets_and_says_what_it_lacks(android):
    files = app_folder(android)
    write_files(files, {"my [1] file": "kept"})
    os.mknod(socket := files / "my [1] *", stat.S_IFSOCK)
    try:
        assert "device-protected" in android("checkpoint", "save", "bo")
    finally:
        socket.unlink()
        (files / "my [1] file").unlink()
    with tarfile.open(android.home / "checkpoints/bo/files.tar") as archive:
        assert "./shared_prefs/my [1] file" in archive.getnames()


def test_the_next_command_rolls_back_a_container_that_was_half_replaced(simulator):
    data = simulator.sim.data / "Containers/Data/Application" / PERCH
    simulator("open", PERCH, "--fresh", "--quiet")
    preferences = f"Library/Preferences/{PERCH}.plist"
    write_files(data, {"Documents/a": "new", preferences: "new"})
    os.mkfifo(data / "Documents/database.note")
    simulator("checkpoint", "save", "bo")
    (data / "Documents/database.note").unlink()
    write_files(data, old := {"Documents/a": "old", "Documents/b": "old", preferences: "old"})
    saved = simulator.home / "checkpoints/bo/container"
    daemon = simulator.daemon_pid
    with simulator.start("checkpoint", "restore", "bo") as restore:
        until((data / ".tapsight-swap/old").exists)
        os.kill(daemon, signal.SIGKILL)
        restore.kill()
    assert contents(data) != old
    assert "restore was interrupted" in simulator("open", PERCH)
    assert contents(data) == old
    simulator("checkpoint", "restore", "bo")
    assert contents(data) == contents(saved)
    simulator("open", PERCH, "--fresh", "--quiet")
