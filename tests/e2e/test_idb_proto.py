"""Our idb.proto against the code that idb generates from its own."""

import re

from idb.grpc import idb_pb2

from pages import ROOT

PROTO = re.sub("//.*", "", (ROOT / "src/platforms/ios/idb/idb.proto").read_text())
SCALAR_TYPES = {1: "double", 4: "uint64", 8: "bool", 9: "string", 12: "bytes"}


def numbered_declarations():
    """Yields each field and enum value as (enclosing blocks, the words before its "=", its number)."""
    blocks = []
    for words, end in re.findall(r"([^{};]*)([{};])", PROTO):
        if end == "{":
            blocks.append(words.split())
        elif end == "}":
            blocks.pop()
        elif blocks and "=" in words:
            declaration, number = words.split("=")
            yield list(blocks), declaration.split(), int(number)


def test_each_field_and_enum_value_has_idbs_number_and_type():
    pool = idb_pb2.DESCRIPTOR.pool
    declarations = list(numbered_declarations())
    assert len(declarations) == len(re.findall(r"= \d+;", PROTO)) > 0
    for blocks, words, number in declarations:
        scope = ".".join(["idb", *(name for kind, name in blocks if kind != "oneof")])
        kind, block = blocks[-1]
        if kind == "enum":
            assert pool.FindEnumTypeByName(scope).values_by_name[words[0]].number == number, (scope, words)
            continue
        field = pool.FindMessageTypeByName(scope).fields_by_name[words[-1]]
        named_type = field.message_type or field.enum_type
        assert (
            field.number,
            named_type.name if named_type else SCALAR_TYPES[field.type],
            field.is_repeated,
            field.containing_oneof and field.containing_oneof.name,
        ) == (number, words[-2].split(".")[-1], words[0] == "repeated", block if kind == "oneof" else None), (
            field.full_name
        )


def test_each_call_has_idbs_request_and_response():
    [package], [service] = re.findall(r"package (\w+);", PROTO), re.findall(r"service (\w+)", PROTO)
    methods = idb_pb2.DESCRIPTOR.pool.FindServiceByName(f"{package}.{service}").methods_by_name
    calls = re.findall(r"rpc (\w+)\((stream )?(\w+)\) returns \((\w+)\)", PROTO)
    assert len(calls) == PROTO.count("rpc ") > 0
    for name, stream, request, response in calls:
        method = methods[name]
        found = (method.client_streaming, method.input_type.name, method.output_type.name, method.server_streaming)
        assert found == (bool(stream), request, response, False), name
