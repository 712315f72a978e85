"""The daemon's rules, numbered as in docs/daemon.md."""

import contextlib
import errno
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from harness import BINARY, THOROUGH, ref, until, until_busy

BUTTON = "<button id=b>Go</button><input aria-label=Name id=f>"
NO_DAEMON = {"TAPSIGHT_NO_DAEMON": "1"}


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def daemons_started(phone):
    return (phone.folder / "daemon.log").read_text().count("started as")


def dial(path):
    link = socket.socket(socket.AF_UNIX)
    link.settimeout(30)
    with contextlib.chdir(path.parent):
        link.connect(path.name)
    return link


def request(build, command, *words):
    arguments = {
        "command": command,
        "words": words,
        "options": {},
        "is_flow_step": False,
        "avoids_dialogs": False,
        "is_internal": False,
    }
    settings = {"may_start": False, "headed": False, "environment": {}}
    message = {
        "op": "run",
        "build": build,
        "arguments": arguments,
        "caller": "",
        "settings": settings,
        "idle_timeout": -1,
    }
    return json.dumps(message).encode() + b"\n"


def next_message(stream):
    while (line := stream.readline()) == b"\n":
        pass
    return line


def test_1_cold_clients_share_one_daemon_even_while_another_is_leaving(cold):
    cold.show(BUTTON, env=NO_DAEMON)
    for round in (1, 2):
        clients = [cold.start("tap", "Go", "--quiet") for _ in range(32)]
        if round == 2:
            with dial(cold.folder / "socket") as link:
                link.sendall(b'{"op": "retire"}\n')
        assert [(client.communicate()[1], client.returncode) for client in clients] == [("", 0)] * 32
        cold("ui")
        assert cold.clicks == ["b"] * 32 * round
        assert daemons_started(cold) == round


def test_2_a_killed_daemon_and_a_deleted_socket_mend_themselves(cold):
    old = ref(cold.show(BUTTON), "Go")
    first = cold.daemon_pid
    os.kill(first, signal.SIGKILL)
    until(lambda: "stopped" in cold("devices"))
    assert (cold.folder / "socket").exists()
    cold.show("<button>Erase all</button>")
    cold.refusal("stale_ref", "tap", old)
    second = cold.daemon_pid
    (cold.folder / "socket").unlink()
    cold("tap", "Erase all")
    assert cold.daemon_pid == second != first


def test_2_stop_signals_no_process_by_a_recorded_id(cold):
    cold.show(BUTTON)
    os.kill(cold.daemon_pid, signal.SIGKILL)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        (cold.folder / "daemon.log").write_text(f"started as {bystander.pid}\n")
        cold("daemon", "stop", "--device", "web")
        assert bystander.poll() is None


def test_2_a_daemon_whose_folder_is_deleted_ends_with_its_browser(cold):
    cold.show(BUTTON)
    family = [cold.daemon_pid, *(child.pid for child in psutil.Process(cold.daemon_pid).children())]
    cold.home.rename(cold.home.with_name("gone"))
    until(lambda: all(map(has_ended, family)))


def test_3_a_failed_start_gives_its_real_cause(cold):
    cold.refusal("no_device", "ui", status=69)
    (cold.folder / "socket").mkdir()
    assert "cannot listen on the Unix socket" in cold.refusal("system_error", "open", "about:blank", status=69)["error"]


@pytest.mark.parametrize("fault", ["is a symbolic link", "is not a directory", "is open to other users"])
def test_4_an_unsafe_home_is_refused(cold, fault):
    if "link" in fault:
        cold.home.symlink_to(cold.home.parent)
    elif "directory" in fault:
        cold.home.touch()
    else:
        cold.home.mkdir()
        cold.home.chmod(0o777)
    assert fault in cold.refusal("system_error", "open", "about:blank", status=69)["error"]
    assert not list(cold.home.parent.glob("*/socket")) + list(cold.home.parent.glob("*/*/socket"))


def test_5_long_paths_and_ids_get_separate_daemons(cold):
    long = cold.home.parent / ("t" * 200)
    long.mkdir()
    cold.env |= {"TMPDIR": str(long), "TAPSIGHT_HOME": str(long / "home")}
    ids = [f"web:{'a/b:c' * 60}{end}" for end in "12"]
    for id in ids:
        cold("open", cold.site.add(f"<p>Page {id[-1]}"), "--device", id)
    assert [cold("ui", "--device", id).splitlines()[-1] for id in ids] == ['"Page 1"', '"Page 2"']
    assert ids[1] in cold.refusal("usage", "ui", status=64)["error"]
    assert len({daemon["pid"] for daemon in cold.data("daemon", "status")["daemons"]}) == 2


def test_6_another_build_takes_over_once_the_work_is_done(cold, tmp_path):
    other = shutil.copy(BINARY, tmp_path / "tapsight")
    go = ref(cold.show(BUTTON), "Go")
    builds = []
    for round, (old, new) in enumerate([(BINARY, other), (other, BINARY)]):
        builds.append(cold.data("daemon", "status")["daemons"][0]["build"])
        waiting = cold.start("wait", f"Ready {round}", "--timeout", "60s", binary=old)
        until_busy(cold)
        tapping = cold.start("tap", go, binary=new)
        with pytest.raises(subprocess.TimeoutExpired):
            tapping.wait(0.3)
        assert len(cold.clicks) == round
        cold.page(f"document.body.insertAdjacentHTML('beforeend', '<p>Ready {round}')")
        assert waiting.communicate()[0] == f'+ "Ready {round}"\n'
        assert tapping.communicate() == ("no change\n", "")
    assert cold.clicks == ["b", "b"]
    assert builds[0] != builds[1]
    assert daemons_started(cold) == 3


@pytest.mark.parametrize("redirections", ["9>&1", "0<&- 1>&- 2>&-"])
@pytest.mark.parametrize("no_daemon", ["0", "1"])
def test_7_nothing_is_inherited(cold, redirections, no_daemon):
    script = f'"$0" open "$1" {redirections}; kill -TERM 0'
    words = ["-c", script, BINARY, cold.site.add("<p>Alive")]
    with cold.start(*words, binary="sh", start_new_session=True, env={"TAPSIGHT_NO_DAEMON": no_daemon}) as shell:
        shell.communicate(timeout=60)  # Ends only when every copy of the pipes has closed.
    assert '"Alive"' in cold("ui")
    daemon = psutil.Process(cold.daemon_pid)
    assert (daemon.cwd(), os.getsid(daemon.pid)) == ("/", daemon.pid)


def test_8_a_request_carries_all_that_it_needs(cold, tmp_path):
    here = tmp_path / "a folder"
    here.mkdir()
    (here / "my page#1.html").write_text(f"<meta name=viewport content=width=device-width>{BUTTON}")
    (here / "text").write_text("from a file\n")
    answers = []
    for env in ({}, NO_DAEMON):
        cold("daemon", "start", cwd=tmp_path, env={"TAPSIGHT_CALLER": "starter"} | env)
        steps = [("open", "my page#1.html"), ("fill", "Name", "--file", "text"), ("type", "--stdin"), ("tap", "Go")]
        answers.append([re.sub(r"@\d+", "@", cold(*step, cwd=here, env=env, input=", piped")) for step in steps])
        with cold.start("tap", "Go", stdin=subprocess.PIPE, env=env) as with_open_stdin:
            assert with_open_stdin.wait(60) == 0
        cold("daemon", "stop")
    assert answers[0] == answers[1]
    assert 'value="from a file, piped"' in answers[0][2]


@pytest.mark.parametrize(("ending", "env"), [(signal.SIGINT, {}), (signal.SIGKILL, {}), (signal.SIGINT, NO_DAEMON)])
def test_9_a_client_that_goes_lifts_its_finger_without_a_click(cold, ending, env):
    cold.show(BUTTON)
    with cold.start("long-press", "Go", "--duration", "60s", env=env) as pressing:
        until(lambda: cold.touches)
        if not env:
            with dial(cold.folder / "socket") as queued:
                queued.sendall(request(cold.data("daemon", "status")["daemons"][0]["build"], "tap", "Go"))
        pressing.send_signal(ending)
    cold("ui")
    assert cold.touches == ["touchstart", "touchcancel"]
    assert cold.clicks == []


def test_9_a_killed_daemon_takes_its_browser_and_the_finger_with_it(cold):
    cold.show(BUTTON)
    [browser] = psutil.Process(cold.daemon_pid).children()
    pressing = cold.start("long-press", "Go", "--duration", "60s")
    until(lambda: cold.touches)
    os.kill(cold.daemon_pid, signal.SIGKILL)
    assert "may have been sent" in pressing.communicate()[1]
    assert pressing.returncode == 75
    until(lambda: has_ended(browser.pid))


@contextlib.contextmanager
def faulty_link(path, cut):
    """Stands in the daemon's place for one conversation, and breaks it off at the chosen moment."""
    real = path.with_name("real")
    path.rename(real)
    listener = socket.socket(socket.AF_UNIX)
    with contextlib.chdir(path.parent):
        listener.bind(path.name)
    listener.listen()

    def relay():
        with (
            listener,
            listener.accept()[0] as client,
            client.makefile("rb") as said,
            dial(real) as daemon,
            daemon.makefile("rb") as answered,
        ):
            real.rename(path)
            if cut == "before sending":
                return
            asked = said.readline()
            daemon.sendall(asked[:50] if cut == "mid-request" else asked)
            if cut == "mid-request":
                return
            client.sendall(next_message(answered))
            daemon.sendall(said.readline())
            reply = next_message(answered)
            client.sendall(reply[:20] if cut == "mid-reply" else b"")

    thread = threading.Thread(target=relay)
    thread.start()
    yield
    thread.join()


def test_10_an_action_runs_at_most_once(cold):
    cold.show(BUTTON)
    for count, cut in enumerate(["before sending", "mid-request", "after the tap", "mid-reply"], 1):
        with faulty_link(cold.folder / "socket", cut):
            if count <= 2:
                cold("tap", "Go")
            else:
                assert cold.refusal("outcome_unknown", "tap", "Go", status=75)["sent"] == "unknown"
        assert cold.clicks == ["b"] * count
    with faulty_link(cold.folder / "socket", "mid-reply"):
        assert '"Go"' in cold("ui")


def test_11_status_and_stop_do_not_queue_and_bad_requests_fail_alone(cold):
    cold.show(BUTTON)
    pid = cold.daemon_pid
    waiting = cold.start("wait", "Never", "--timeout", "600s")
    until_busy(cold)
    path = cold.folder / "socket"
    with dial(path), dial(path) as half, dial(path) as huge, dial(path) as odd, odd.makefile("rb") as answer:
        half.sendall(b'{"op": "ru')
        odd.sendall(b"[1, 2]\n")
        assert json.loads(answer.readline())["code"] == "usage"
        with pytest.raises(ConnectionError):
            huge.sendall(b"x" * (20 << 20))
        assert cold.daemon_pid == pid
        assert waiting.poll() is None
        cold("daemon", "stop")
    assert "cancelled" in waiting.communicate()[1]
    until(lambda: has_ended(pid))


@pytest.fixture(scope="module")
def denier(tmp_path_factory):
    library = tmp_path_factory.mktemp("deny") / "deny.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("deny.c"), "-ldl"], check=True)
    return library


@pytest.mark.skipif(sys.platform != "linux", reason="it preloads a library as only Linux does")
@pytest.mark.parametrize("call", ["socket", "connect", "bind", "mkdir"])
@pytest.mark.unsanitized
def test_12_a_sandbox_gets_the_normal_output_or_one_clear_error(cold, denier, call):
    if call != "mkdir":
        cold.show(BUTTON, env=NO_DAEMON)
    for count, number in enumerate([errno.EPERM, errno.EACCES, errno.EROFS], 1):
        env = {"LD_PRELOAD": str(denier), "DENY_CALL": call, "DENY_ERRNO": str(number)}
        if call == "mkdir":
            assert "TAPSIGHT_HOME" in cold.refusal("sandbox", "tap", "Go", status=69, env=env)["hint"]
        else:
            assert cold("tap", "Go", env=env) == "no change"
            assert cold.clicks == ["b"] * count
    if call in ("socket", "connect"):
        cold("ui")
        pid = cold.daemon_pid
        cold.refusal("sandbox", "tap", "Go", status=69, env=env)
        assert cold.daemon_pid == pid


def test_13_logs_are_capped_and_hold_no_typed_text(cold):
    cold.show(BUTTON)
    build = cold.data("daemon", "status")["daemons"][0]["build"]
    for _ in range(10_000 if THOROUGH else 4000):
        with dial(cold.folder / "socket") as link, link.makefile("rb") as answers:
            link.sendall(request(build, "daemon", "start"))
            next_message(answers)
            link.sendall(b'{"go": true}\n')
            assert json.loads(next_message(answers))["ok"]
    cold("fill", "Name", "marker-4711")
    cold.refusal("not_found", "tap", "marker-4711 x")
    logs = sorted(cold.folder.glob("daemon.log*"))
    assert [log.name for log in logs] == ["daemon.log", "daemon.log.1"]
    assert all(log.stat().st_size <= 64 << 10 and "marker" not in log.read_text() for log in logs)
    assert "fill ok" in "".join(log.read_text() for log in logs)


def test_14_work_outlasts_the_idle_limit_and_then_everything_goes(cold):
    cold.show(BUTTON + "<script>b.onclick = () => b.append(' done')</script>")
    family = [cold.daemon_pid, *(child.pid for child in psutil.Process(cold.daemon_pid).children())]
    assert "Go done" in cold("long-press", "Go", "--duration", "1s", env={"TAPSIGHT_IDLE_TIMEOUT": "200ms"})
    until(lambda: all(map(has_ended, family)))
    assert not (cold.folder / "socket").exists()
    cold.refusal("no_device", "ui", status=69)


def test_14_calls_at_the_idle_limit_each_run_once(cold):
    for count in range(4):
        assert f'"Run {count}"' in cold.show(f"<p>Run {count}", env={"TAPSIGHT_IDLE_TIMEOUT": "1ms"})
    until(lambda: cold("daemon", "status") == "no daemon is running")
    assert (cold.folder / "daemon.log").read_text().count("open ok") == 4


def test_14_the_daemon_goes_with_its_device_and_the_next_tap_reaches_the_new_one(cold):
    cold.show(BUTTON)
    pid = cold.daemon_pid
    [browser] = psutil.Process(pid).children()
    os.killpg(browser.pid, signal.SIGKILL)
    until(lambda: has_ended(pid))
    cold.show(BUTTON)
    cold("tap", "Go")
    assert cold.clicks == ["b"]


def test_a_browser_left_without_a_daemon_ends_when_unused(cold):
    cold.show(BUTTON, env=NO_DAEMON | {"TAPSIGHT_IDLE_TIMEOUT": "200ms"})
    until(lambda: "stopped" in cold("devices"))
