"""The agent as it is built, against the real frameworks. Robolectric runs neither its dex nor its reflection."""

import io
import re
import subprocess
import zipfile
from functools import cache

import pytest

from harness import BINARY
from pages import ROOT

BUILT = BINARY.parent / "android-agent"


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=True).stdout


@cache
def framework(api):
    return zipfile.ZipFile(ROOT / f".jars/android-{api}.jar")


@cache
def class_in(api, name):
    """A class's own members, as "name(type,type)" or "name", and the types that it extends, from its class file."""
    path = name.replace(".", "/") + ".class"
    if name.startswith("java."):
        return {"toString()", "hashCode()", "equals(java.lang.Object)", "start()", "ordinal()"}, []
    file = io.BytesIO(framework(api).read(path)[8:])

    def number(size=2):
        return int.from_bytes(file.read(size), "big")

    pool, count = [None], number()
    while len(pool) < count:
        tag = number(1)
        size = {3: 4, 4: 4, 5: 8, 6: 8, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 17: 4, 18: 4}.get(tag, 2)
        pool += [file.read(number()).decode(errors="replace") if tag == 1 else number(size)] * (2 if size == 8 else 1)
    file.read(4)
    parents = [number()] + [number() for _ in range(number())]
    members = set()
    for _fields_then_methods in range(2):
        for _ in range(number()):
            _, member, descriptor = number(), pool[number()], pool[number()]
            members.add(f"{member}({java_types(descriptor[1:].split(')')[0])})" if "(" in descriptor else member)
            for _ in range(number()):
                number()
                file.read(number(4))
    return members, [pool[pool[parent]].replace("/", ".") for parent in parents]


def inherits(api, name, member):
    members, parents = class_in(api, name)
    return member in members or any(inherits(api, parent, member) for parent in parents)


def java_types(descriptor):
    names = {
        "Z": "boolean",
        "B": "byte",
        "C": "char",
        "S": "short",
        "I": "int",
        "J": "long",
        "F": "float",
        "D": "double",
    }
    return ",".join(
        names.get(kind, kind[1:-1].replace("/", ".")) + "[]" * len(depth)
        for depth, kind in re.findall(r"(\[*)(L.*?;|.)", descriptor)
    )


@pytest.fixture(scope="module")
def disassembly(tmp_path_factory):
    dex = zipfile.ZipFile(BUILT / "agent.jar").extract("classes.dex", tmp_path_factory.mktemp("dex"))
    assert "Checksum verified" in output_of("dexdump", "-c", dex)
    return output_of("dexdump", "-d", dex)


def test_the_dex_is_embedded_and_holds_no_lambdas(disassembly):
    assert (BUILT / "agent.jar").read_bytes() in BINARY.read_bytes()
    assert "Ldev/tapsight/agent/Main;" in disassembly
    assert not re.search(r"invoke-custom|invoke-polymorphic|lambda\$|Ljava/lang/invoke/", disassembly)


def test_nothing_is_reflected_outside_the_table():
    reflective = re.compile(r"java\.lang\.reflect|forName|get(Declared)?(Method|Field|Constructor)\(")
    assert [path.name for path in ROOT.glob("agents/android/**/*.java") if reflective.search(path.read_text())] == [
        "Hidden.java"
    ]


@pytest.mark.parametrize("api", [26, 30, 33, 34, 35, 36, 37])
def test_every_member_that_the_agent_uses_is_in_the_framework(api, disassembly):
    rows = [
        row.split() for row in output_of("java", "-cp", BUILT / "classes", "dev.tapsight.agent.Hidden").splitlines()
    ]
    reflected = [(name, member) for first, last, name, member in rows if int(first) <= api <= int(last)]
    calls = set(re.findall(r"L(android/[\w/$]+);\.([\w<>]+):(?:\((.*?)\)|\S)", disassembly))
    linked = [(name.replace("/", "."), member, types) for name, member, types in calls]
    assert min(len(reflected), len(linked)) > 20
    assert [row for row in reflected if row[1] not in class_in(api, row[0])[0]] == []
    assert [
        (name, member)
        for name, member, types in linked
        if not inherits(api, name, f"{member}({java_types(types)})") and not (not types and inherits(api, name, member))
    ] == []
