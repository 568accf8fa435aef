"""Lower Python's string, bytes and formatted literals."""

from __future__ import annotations

import re

from tree_sitter import Node

from snapsize.measure import count_lines
from snapsize.syntax import facts
from snapsize.syntax.facts import Code, Fact
from snapsize.syntax.nodes import field, field_text, parts, spanning
from snapsize.syntax.source import Source

_OPENING = re.compile(rb"([a-zA-Z]*)(\"\"\"|'''|.?)")
_BYTE_ESCAPE = r"[\n\\'\"abfnrtv]|[0-3]?[0-7]{1,2}|x[\da-fA-F]{2}"
_BYTE_ESCAPES = rf"(?a)\\(?:{_BYTE_ESCAPE})"
_TEXT_ESCAPES = rf"(?a)\\(?:{_BYTE_ESCAPE}|u[\da-fA-F]{{4}}|U[\da-fA-F]{{8}}|N\{{[\w -]{{1,100}}\}})"
_CONVERSIONS = {"!s": "str", "!r": "repr"}


def string(source: Source, node: Node) -> Fact:
    """One literal, or several side by side."""
    data = source.data
    pieces: list[str | Code] = []
    prefixes = b""
    first = end = -1
    for literal in [node] if node.type == "string" else parts(node):
        opening = _OPENING.match(data, literal.start_byte)
        if opening is None or literal.type != "string":
            return facts.Opaque([source._code(child) for child in parts(node)])
        prefix, start, end = opening[1].lower(), opening.end(), literal.end_byte - len(opening[2])
        if first < 0:
            # After `"""\`, the first line holds only the delimiter.
            first = start + (b"r" not in prefix and data.startswith(b"\\\n", start))
        prefixes += prefix
        if b"f" in prefix or b"t" in prefix:
            pieces += _formatted(source, literal, start, end, prefix)
        else:
            pieces.append(_decoded(data[start:end], prefix))
    if b"t" in prefixes:
        return facts.Opaque([piece for piece in pieces if isinstance(piece, Code)])
    if b"b" in prefixes:
        return facts.Constant("".join(p for p in pieces if isinstance(p, str)).encode("latin-1", "replace"))
    return facts.String(_joined(pieces), count_lines(data[first:end]))


def _decoded(raw: bytes, prefix: bytes) -> str:
    text = raw.decode(errors="replace")
    if "\\" not in text or b"r" in prefix:
        return text
    return re.sub(_BYTE_ESCAPES if b"b" in prefix else _TEXT_ESCAPES, _character, text)


def _character(escape: re.Match[str]) -> str:
    return "\n" if escape[0] == "\\n" else escape[0].encode().decode("unicode_escape", "replace")


def _joined(pieces: list[str | Code]) -> tuple[str | Code, ...]:
    """Text and interpolations in turn, with text at both ends."""
    joined: list[str | Code] = []
    run: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            run.append(piece)
        else:
            joined += ("".join(run), piece)
            run = []
    return (*joined, "".join(run))


def _formatted(source: Source, node: Node, start: int, end: int, prefix: bytes) -> list[str | Code]:
    def text(stop: int) -> str:
        return _decoded(source.data[start:stop].replace(b"{{", b"{").replace(b"}}", b"}"), prefix)

    pieces: list[str | Code] = []
    for child in node.named_children:
        if child.type in ("interpolation", "format_expression"):
            pieces += (text(child.start_byte), *_interpolation(source, child))
            start = child.end_byte
    return [*pieces, text(end)]


def _interpolation(source: Source, node: Node) -> tuple[str, Code]:
    """The text that `{x=}` repeats, and the value."""
    value = field(source, node, "expression")
    conversion = field_text(source, node, "type_conversion")
    spec = node.child_by_field_name("format_specifier")
    label = ""
    tokens = node.children
    if after := [tokens[n + 1] for n, token in enumerate(tokens[:-1]) if token.type == "="]:
        label = source.text(node.start_byte + 1, after[0].start_byte)
        conversion = conversion or ("" if spec else "!r")
    if conversion:
        operator = _CONVERSIONS.get(conversion)
        value = spanning(facts.Operation(operator, [value]) if operator else facts.Opaque([value]), node)
    if spec:
        value = spanning(facts.Operation("format", [value, source._code(spec)]), node)
    return label, value


def format_specifier(source: Source, node: Node) -> Fact:
    return facts.String(_joined(_formatted(source, node, node.start_byte + 1, node.end_byte, b"")), 1)
