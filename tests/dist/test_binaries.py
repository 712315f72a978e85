"""What can be checked of the four binaries in dist/ on a machine that can run only some of them."""

import hashlib
import re
import struct
import subprocess
import tarfile

import pytest

from tapsight_build.project import OLDEST_GLIBC, OLDEST_MACOS, ROOT, TARGETS, VERSION
from tapsight_build.sources import SOURCES

PROGRAMS = ["bin/tapsight", "lib/tapsight/tapsight-https.so", "lib/tapsight/tapsight-javascript.so"]
LINUX = [target for target in TARGETS if not target.is_mac]
MACS = [target for target in TARGETS if target.is_mac]


def output(*words):
    return subprocess.check_output(words, text=True)


@pytest.fixture
def prefix(target, tmp_path):
    with tarfile.open(ROOT / f"dist/tapsight-{VERSION}-{target.name}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    [folder] = tmp_path.iterdir()
    return folder


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.name)
def test_it_holds_the_agent_and_the_licences(target, prefix):
    assert (ROOT / f"build/targets/{target.name}/android-agent/agent.jar").read_bytes() in (prefix / PROGRAMS[0]).read_bytes()
    licensed = {path.parent.name for path in prefix.glob("share/doc/tapsight/licenses/*/*")}
    assert licensed == {source.name for source in SOURCES if not source.for_tests} | {"zig", "libc++"}


@pytest.mark.parametrize("target", LINUX, ids=lambda target: target.name)
def test_linux_needs_only_an_old_glibc(target, prefix):
    for name in PROGRAMS:
        said = output("llvm-readelf", "--dynamic", "--version-info", prefix / name)
        needed = set(re.findall(r"Shared library: \[(?:lib)?([a-z]+)", said))
        assert {"c"} <= needed <= {"c", "m", "dl", "pthread", "rt", "ld"} | ({"curl"} if "https" in name else set())
        assert "PATH" not in said
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", said))) <= int(OLDEST_GLIBC.split(".")[1])
    run = [f"qemu-{target.machine}", "-L", f"/usr/{target.machine}-linux-gnu", prefix / PROGRAMS[0]]
    assert output(*run, "--version") == f"tapsight {VERSION}\n"


@pytest.mark.parametrize("target", MACS, ids=lambda target: target.name)
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_mac_needs_only_its_own_libraries_and_the_signature_fits(target, name, prefix):
    said = output("llvm-objdump", "--macho", "--private-headers", prefix / name)
    needed = set(re.findall(r"^ +name (\S+\.dylib)", said, re.MULTILINE))
    own = {PROGRAMS[0]: {"libiconv.2"}, PROGRAMS[1]: {"libcurl.4"}}.get(name, set())
    assert needed == {f"/usr/lib/{library}.dylib" for library in {"libSystem.B", *own}}
    assert ("LC_RPATH" in said, f"minos {OLDEST_MACOS}" in said, "NOUNDEFS" in said) == (False, True, True)

    # The kernel checks each page against its hash in the code directory, and kills a program that differs.
    content = (prefix / name).read_bytes()
    signature = int(re.search(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)", said)[1])
    directory = content.index(b"\xfa\xde\x0c\x02", signature)
    flags, hashes, _, _, pages, limit, size, _, _, shift = struct.unpack_from(">6I4B", content, directory + 12)
    ad_hoc = 2
    assert (flags & ad_hoc, limit) == (ad_hoc, signature)
    expected = b"".join(hashlib.sha256(content[at : min(at + (1 << shift), limit)]).digest() for at in range(0, limit, 1 << shift))
    assert content[directory + hashes :][: pages * size] == expected
