"""No verb replaces a file that tapsight did not write."""

import pytest

OWN = b"the user's own\n"

# A command, and the file that it would write.
WRITERS = [
    ("screenshot --output logo.png", "logo.png"),
    ("screenshot --output logo.jpg", "logo.jpg"),
    ("screenshot --output now.png --compare before.png", "now-diff.png"),
    ("snapshot --output config.yml", "config.yml"),
    ("record-video --duration 100ms --output film.mp4", "film.mp4"),
    ("record-video start --output film.gif", "film.gif"),
    ("history --save old.flow", "old.flow"),
    ("run a.flow --junit b.flow", "b.flow"),
    ("run a.flow --report site", "site/index.html"),
    ("run a.flow --save-screens notes --watch 1ms", "notes/a.screens"),
    ("run a.flow --save-screens album --watch 1ms", "album/a.pictures/1.jpg"),
    ("doctor --selftest --report package.json", "package.json"),
]


@pytest.fixture
def ready(desk):
    desk.show("<button>Go</button>")
    desk("screenshot", "--output", "before.png")
    (desk.cwd / "a.flow").write_text("tap Go")
    return desk


def test_every_verb_that_writes_leaves_a_users_file_whole(ready):
    for command, name in WRITERS:
        (file := ready.cwd / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(OWN)
        done = ready.call(*command.split())
        assert (done.returncode, name in done.stderr, file.read_bytes()) == (64, True, OWN), (command, done)
    assert ready.clicks == []


def test_a_verb_replaces_its_own_file(ready):
    for command, _ in [WRITERS[i] for i in (0, 1, 3, 4, 7, 8, 9)]:
        ready(*command.split())
        ready(*command.split())


def test_nothing_is_written_for_wrong_usage(ready):
    before = set(ready.cwd.iterdir())
    for words in ["--junit out.xml", "a.flow --report out --save-screens screens --accept known"]:
        assert ready.call("run", *words.split()).returncode == 64
    assert set(ready.cwd.iterdir()) == before


def test_a_flow_writes_nothing_above_its_folder(ready):
    (ready.cwd / "up.flow").write_text("tap Go\nscreenshot --output ../escaped.png")
    (ready.cwd / "up.yaml").write_text("url: about:blank\n---\n- takeScreenshot: ../escaped")
    for flow in ["up.flow", "up.yaml"]:
        assert (done := ready.call("run", flow)).returncode != 0, done
    assert (ready.clicks, list(ready.cwd.parent.glob("escaped*"))) == ([], [])
