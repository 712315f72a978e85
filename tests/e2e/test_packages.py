"""The packages, installed as users do and run where the checkout cannot be seen.

They are made from the build folder's binary. `make test-packages` tests those in dist/ instead.
"""

import hashlib
import json
import os
import shlex
import socket
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from harness import BINARY
from pages import ROOT
from tapsight_build.project import VERSION, host_target
from tapsight_build.release import write_packages

pytestmark = [pytest.mark.unsanitized, pytest.mark.xdist_group("android")]
DIST = os.environ.get("TAPSIGHT_DIST")
HOST = host_target()


def output(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    if DIST:
        return Path(DIST).resolve()
    folder = tmp_path_factory.mktemp("packages")
    output("cmake", "--install", BINARY.parent, "--strip", "--prefix", folder / "installed")
    write_packages({HOST: folder / "installed"}, folder.as_uri(), folder / "dist")
    return folder / "dist"


@pytest.fixture
def npm(dist, tmp_path):
    """Runs npm or npx against a registry that has the packages."""
    (served := tmp_path / "registry").mkdir()
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    url = f"http://127.0.0.1:{server.server_port}"
    for package in dist.glob("*.tgz"):
        (served / package.name).symlink_to(package)
        with tarfile.open(package) as archive:
            manifest = json.load(archive.extractfile("package/package.json"))
        versions = {VERSION: manifest | {"dist": {"tarball": f"{url}/{package.name}"}}}
        index = {"name": manifest["name"], "dist-tags": {"latest": VERSION}, "versions": versions}
        (served / manifest["name"]).write_text(json.dumps(index))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "npm_config_registry": url}
    env |= {"npm_config_audit": "false", "npm_config_update_notifier": "false"}
    yield partial(output, cwd=tmp_path, env=env)
    server.shutdown()


def pip_install(folder, *words):
    output(sys.executable, "-m", "venv", "--without-pip", folder)
    output(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", *words)
    return folder / "bin/tapsight"


def unpack_deb(dist, folder):
    [deb] = dist.glob(f"*_{HOST.cpu.replace('x64', 'amd64')}.deb")
    output("dpkg-deb", "-x", deb, folder)
    return folder / "usr"


def install(kind, dist, npm, folder):
    if kind == "wheel":
        return pip_install(folder, "--no-index", "--find-links", dist, "tapsight")
    if kind == "git":
        return pip_install(folder, "--no-cache-dir", f"git+{ROOT.as_uri()}")
    if kind == "deb":
        return unpack_deb(dist, folder) / "bin/tapsight"
    npm("npm", "install", "--global", "--prefix", folder, "tapsight")
    return folder / "bin/tapsight"


def without_checkout(program, script):
    hide = shlex.quote(f'mount -t tmpfs none {shlex.quote(str(ROOT))} && exec "$0" "$@"')
    script.write_text(
        f'#!/bin/sh\nexec unshare --mount --map-root-user sh -c {hide} {shlex.quote(str(program))} "$@"\n'
    )
    script.chmod(0o755)
    return script


@pytest.mark.parametrize("kind", ["wheel", "npm", *(["deb", "git"] if DIST else [])])
def test_it_installs_the_binary_which_runs_the_demo_and_drives_android(kind, dist, npm, android, tmp_path):
    program = install(kind, dist, npm, tmp_path / "prefix")
    assert program.read_bytes()[:4] == b"\x7fELF"
    installed = {"binary": without_checkout(program, tmp_path / "run"), "cwd": tmp_path}
    assert android("--version", **installed) == f"tapsight {VERSION}"
    assert 'ok "Signed in as Zoë 山田"' in android("demo", **installed)
    assert 'Button "Edit profile"' in android("tap", "Settings", **installed)
    assert "the agent answers" in android("android", "ping", **installed)
    (tmp_path / "a.yaml").write_text("appId: x\n---\n- assertTrue: ${[1, 2].at(-1) == 2}")
    android("run", "a.yaml", **installed)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        start = ["session", "start", "--server-url", f"https://127.0.0.1:{closed.getsockname()[1]}"]
        assert "cannot be reached" in android.refusal("device_unavailable", *start, status=69, **installed)["error"]
    android("daemon", "stop", "--all", **installed)


def test_npx_without_install_scripts_starts_node_only_once(npm, tmp_path):
    assert npm("npx", "--yes", "--ignore-scripts", "tapsight", "--version").stdout == f"tapsight {VERSION}\n"
    [command] = tmp_path.glob(".npm/_npx/*/node_modules/.bin/tapsight")
    assert command.read_bytes()[:4] == b"\x7fELF"


def test_the_downloads_are_small_and_have_checksums(dist):
    sums = dict(reversed(line.split()) for line in (dist / "SHA256SUMS").read_text().splitlines())
    packages = [path for path in dist.iterdir() if path.name != "SHA256SUMS"]
    assert sums == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in packages}
    assert max(path.stat().st_size for path in packages) < 5_000_000
    formula = (dist / "tapsight.rb").read_text()
    assert all(f'/{path.name}"\n      sha256 "{sums[path.name]}"' in formula for path in dist.glob("*.tar.gz"))
    assert f"\n## {VERSION}" in (ROOT / "CHANGELOG.md").read_text()


def test_a_source_build_names_what_is_missing_before_it_fetches_anything(tmp_path):
    (tmp_path / "apt-get").touch(0o755)
    words = [sys.executable, "-m", "pip", "wheel", "--no-index", "--wheel-dir", tmp_path, ROOT]
    done = subprocess.run(words, env={"PATH": str(tmp_path), "HOME": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode != 0
    assert "needs a JDK (11 or later) and Maven" in done.stderr
    assert "hint: sudo apt-get install default-jdk-headless maven" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_manual_and_the_completions_work_in_their_programs(dist, tmp_path):
    usr = unpack_deb(dist, tmp_path)
    manual = output("groff", "-k", "-man", "-Tutf8", "-ww", usr / "share/man/man1/tapsight.1")
    assert ("scroll DIRECTION" in manual.stdout, manual.stderr) == (True, "")
    bash = 'source "$0"; COMP_WORDS=(tapsight scroll --un); COMP_CWORD=2; _tapsight tapsight --un; echo $COMPREPLY'
    assert output("bash", "-c", bash, usr / "share/bash-completion/completions/tapsight").stdout == "--until\n"
    zsh = 'compadd() { print -l -- "$@" }; words=(tapsight scroll --); CURRENT=3; PREFIX=--; source "$1"'
    assert "--until" in output("zsh", "-fc", zsh, "zsh", usr / "share/zsh/vendor-completions/_tapsight").stdout.split()
    fish = 'source $argv[1]; function tapsight; end; complete -C "tapsight scroll --un"'
    assert output("fish", "--no-config", "-c", fish, *usr.glob("share/fish/*/tapsight.fish")).stdout == "--until\n"
