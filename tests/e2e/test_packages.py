"""The packages, unpacked far from the checkout."""

import shutil
import socket
import subprocess

import pytest

from harness import BINARY
from pages import ROOT


def output(*words, **options):
    return subprocess.run(words, check=True, capture_output=True, text=True, **options)


@pytest.mark.unsanitized
def test_the_packages_hold_a_small_program_that_needs_no_checkout(cold, tmp_path):
    output("cpack", "-B", tmp_path, cwd=BINARY.parent)
    [deb], [tarball] = tmp_path.glob("*.deb"), tmp_path.glob("*.tar.gz")
    output("dpkg-deb", "-x", deb, tmp_path / "deb")
    shutil.unpack_archive(tarball, tmp_path / "tar")
    usr, [unpacked] = tmp_path / "deb/usr", (tmp_path / "tar").iterdir()
    assert "libc6" in output("dpkg-deb", "-f", deb, "Depends").stdout
    assert sorted(path.relative_to(usr) for path in usr.rglob("*")) == sorted(
        path.relative_to(unpacked) for path in unpacked.rglob("*")
    )
    assert not any(path.is_symlink() for path in usr.rglob("*"))
    program = usr / "bin/tapsight"
    assert program.stat().st_size <= 7_000_000
    assert (BINARY.parent / "android-agent/agent.jar").read_bytes() in program.read_bytes()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        start = ["session", "start", "--server-url", f"https://127.0.0.1:{closed.getsockname()[1]}"]
        assert "cannot be reached" in cold.refusal("device_unavailable", *start, status=69, binary=program)["error"]
    demo = cold("demo", binary=program, cwd=tmp_path)
    assert 'ok "Signed in as Zoë 山田"' in demo
    assert str(ROOT) not in demo
    assert cold("daemon", "stop", "--all") == "nothing was running"

    manual = output("groff", "-k", "-man", "-Tutf8", "-ww", usr / "share/man/man1/tapsight.1")
    assert ("scroll DIRECTION" in manual.stdout, manual.stderr) == (True, "")
    bash = 'source "$0"; COMP_WORDS=(tapsight scroll --un); COMP_CWORD=2; _tapsight tapsight --un; echo $COMPREPLY'
    assert output("bash", "-c", bash, usr / "share/bash-completion/completions/tapsight").stdout == "--until\n"
    zsh = 'compadd() { print -l -- "$@" }; words=(tapsight scroll --); CURRENT=3; PREFIX=--; source "$1"'
    assert "--until" in output("zsh", "-fc", zsh, "zsh", *usr.glob("share/zsh/*/_tapsight")).stdout.split()
    fish = 'source $argv[1]; function tapsight; end; complete -C "tapsight scroll --un"'
    assert output("fish", "--no-config", "-c", fish, *usr.glob("share/fish/*/tapsight.fish")).stdout == "--until\n"
