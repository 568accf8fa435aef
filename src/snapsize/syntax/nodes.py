"""Ways to take a syntax node apart that serve every language."""

from collections.abc import Callable

from tree_sitter import Node

from snapsize.syntax.facts import UNDEFINED, Code, Constant, Fact, ready
from snapsize.syntax.source import Source

Lowering = Callable[[Source, Node], Fact]

ABSENT = Constant(UNDEFINED)


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def field(source: Source, node: Node, name: str) -> Code:
    """A part that damaged source may lack reads as `undefined`."""
    return optional_field(source, node, name) or ready(ABSENT, node.end_byte, node.end_byte)


def optional_field(source: Source, node: Node, name: str) -> Code | None:
    child = node.child_by_field_name(name)
    return source._code(child) if child else None


def field_text(source: Source, node: Node, name: str) -> str:
    child = node.child_by_field_name(name)
    return source._name(child) if child else ""


def spanning(fact: Fact, node: Node) -> Code:
    return ready(fact, node.start_byte, node.end_byte)
