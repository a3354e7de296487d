"""Record the tree that Ansible's own loader reads from each file, for the tests of internal/base/yaml.

With ansible-core installed (the trees here are from 2.20), run: python record.py *.yml

NAME.tree gets one line per node, parents first: [depth, start, end, tag, type, text, value].
Offsets are bytes, and -1 where libyaml has no exact one.
"""

import json
import pathlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from ansible.parsing.yaml.loader import AnsibleLoader

PROPERTIES = re.compile(r"([!&][^\s,]*(\s+|#.*)*)*")

# PyYAML's nodes are told apart by their id, which its types do not express.
Node = Any


def after_properties(text: str, start: int) -> int:
    found = PROPERTIES.match(text, start)
    return found.end() if found else start


def rows(data: bytes) -> Iterator[list[object]]:
    text = data.decode("utf-8-sig")
    bom = len(data) - len(text.encode())
    loader = AnsibleLoader(text)

    def offset(index: int) -> int:
        return bom + (index if text.isascii() else len(text[:index].encode()))

    def walk(node: Node, depth: int) -> Iterator[list[object]]:
        start, end = node.start_mark.index, node.end_mark.index
        first = node.value[0][0] if node.id == "mapping" and node.value else None
        if first and not node.flow_style and text[start] != "?":
            start = min(after_properties(text, start), max(start, first.start_mark.index))
        else:
            start = after_properties(text, start)
        tag = node.tag if node.tag.startswith("!") else ""
        if node.id == "scalar":
            span = [offset(start), offset(len(text[:end].rstrip(" \t\r\n")) if node.style else end)]
            yield [depth, *(span if start < end else [-1, -1]), tag, *scalar(node)]
            return
        yield [depth, offset(start), offset(end) if node.flow_style else -1, tag, node.id, "", None]
        for child in node.value if node.id == "sequence" else entries(node):
            yield from walk(child, depth + 1)

    def scalar(node: Node) -> tuple[str, str, object]:
        value = node.value if node.tag == "!vault" else loader.construct_object(node)
        if value is None:
            return "null", node.value, None
        for kind in (bool, int, float):
            if isinstance(value, kind):
                return kind.__name__, node.value, value
        return "str", node.value, None

    def entries(node: Node) -> list[Node]:
        merged = type(node)(node.tag, list(node.value))
        loader.flatten_mapping(merged)
        pairs = {loader.construct_object(key): (key, value) for key, value in merged.value}
        return [child for pair in pairs.values() for child in pair]

    while loader.check_node():
        yield from walk(loader.get_node(), 0)


if __name__ == "__main__":
    for path in map(pathlib.Path, sys.argv[1:]):
        path.with_suffix(".tree").write_text("".join(json.dumps(row) + "\n" for row in rows(path.read_bytes())))
