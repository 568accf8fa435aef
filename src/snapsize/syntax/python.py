"""The front end for Python."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib.util import decode_source
from typing import Literal

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from snapsize.errors import Unreadable
from snapsize.syntax.facts import Assign, Code, Fact, Opaque
from snapsize.syntax.nodes import field_text, parts
from snapsize.syntax.python_expressions import EXPRESSIONS
from snapsize.syntax.python_imports import STAR, imports, submodule
from snapsize.syntax.python_statements import STATEMENTS
from snapsize.syntax.source import Source

_LOWERINGS = EXPRESSIONS | STATEMENTS
_WALRUS = re.compile(rb"\s*:=")
_ACCESS = rb"(?:\.\w++|\[(?>(?:[^\[\]\n]++|\[[^\[\]\n]*+\])*)\])"
_MUTATED = re.compile(
    _ACCESS + rb"{0,8}(?:\.(?:append|extend|insert|remove|pop|popitem|clear|sort|reverse|update|setdefault"
    rb"|add|discard|appendleft|extendleft|popleft|\w+_update|__[sd]e[tl]item__)\b"
    rb"|" + _ACCESS + rb"[ \t]*+[-+*/%&|^@]{0,2}=(?!=))"
)
_MUTATOR = re.compile(rb"\b(?:del\s+|(?:setattr|delattr|setitem|shuffle|heappush|heappop|insort)\(\s*)\Z")
_EXITS = re.compile(rb"return|break|continue|raise|yield|[sS]kip|xfail")
_REBINDERS = frozenset(("global_statement", "nonlocal_statement", "delete_statement"))
_TARGET_LISTS = frozenset(("expression_list", "list", "parenthesized_expression", "tuple"))
# Led by the quote, which is far rarer than the letters of a prefix.
_FORMATTED = re.compile(
    rb"""["'](?<=[fFtTrR].)(?:(?<!\w..)(?<=[fFtT].)|(?<!\w...)(?<=[fFtT][rR].|[rR][fFtT].))"""
)
_IS_CALL = re.compile(rb"Is(?=\s*\()")


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_python.language()))


def parse(data: bytes) -> Python:
    """Raises Unreadable for a file that Python itself could not decode."""
    try:
        data = decode_source(data).encode()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"it is not valid {error.encoding}", line) from None
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(f"it cannot be decoded: {error}") from None
    tree = _parser().parse(data)
    if not tree.root_node.has_error:
        return Python(data, tree)

    from snapsize.syntax.python_repair import repaired

    try:
        return Python(data, _parser().parse(repaired(data)))
    except Unreadable as fault:
        return Python(data, tree, (fault.line, fault.cause))


def _function_around(node: Node | None) -> Node | None:
    while node is not None and node.type != "function_definition":
        node = node.parent
    return node


class Python(Source):
    mutation_after, mutation_before = _MUTATED, _MUTATOR
    text_nodes = frozenset(("string_content",))
    statement_lists = frozenset(("module", "block"))

    def _lower(self, node: Node) -> Fact:
        lowering = _LOWERINGS.get(node.type)
        if lowering is None:
            return Opaque([self._code(child) for child in parts(node)])
        fact = lowering(self, node)
        if node.type == "assignment" and isinstance(fact, Assign) and node.start_byte in self._outward:
            fact.declares = ""
        return fact

    @cached_property
    def _outward(self) -> dict[int, tuple[str, Node]]:
        """By offset, each assignment to a name that its function lists as `global` or `nonlocal`."""
        found = {}
        for word in ("global", "nonlocal"):
            for at in self.occurrences(word):
                statement = self._outer(at, at + len(word), word)
                function = _function_around(statement)
                for name in map(self._name, parts(statement)) if statement and function else ():
                    for use in self.occurrences_within(name, at, function.end_byte if function else at):
                        outer = self._outer(use, use + len(name.encode()), "identifier")
                        is_target = outer and outer.type == "assignment" and outer.start_byte == use
                        if outer and is_target and _function_around(outer) == function:
                            found[use] = name, outer
        return found

    def set_elsewhere(self, block: Code) -> dict[str, list[Code]]:
        found: dict[str, list[Code]] = {}
        for at, (name, assignment) in self._outward.items():
            if block.start <= at < block.end:
                found.setdefault(name, []).append(self._code(assignment))
        return found

    def _outer(self, start: int, end: int, kind: str) -> Node | None:
        """The parent of the token at this span, if the token is of this kind and not part of some text."""
        token = self._root.descendant_for_byte_range(start, end)
        return token.parent if token and token.type == kind and token.end_byte >= end else None

    def _is_rebinding(self, start: int, end: int) -> bool:
        """Whether the name here is listed by `global`, `nonlocal` or `del`, or is the target of `:=`."""
        if self.data[end : end + 1] in (b"(", b".", b"["):
            return False
        outer = self._outer(start, end, "identifier")
        if outer and _WALRUS.match(self.data, end):
            return True
        while outer and outer.type in _TARGET_LISTS:
            outer = outer.parent
        return outer is not None and outer.type in _REBINDERS

    def is_rebound(self, name: str, start: int, end: int) -> bool:
        length = len(name.encode())
        return any(self._is_rebinding(at, at + length) for at in self.occurrences_within(name, start, end))

    def may_exit(self, code: Code) -> bool:
        return _EXITS.search(self.data, code.start, code.end) is not None

    @cached_property
    def _imports(self) -> list[tuple[str, str | None, int]]:
        return list(imports(self.data))

    def import_positions(self, specifier: str, names: Sequence[str]) -> Iterator[int]:
        for module, name, at in self._imports:
            if module == specifier and name == STAR:
                yield from (use for each in names for use in self.occurrences(each))
            if module == specifier or (name is not None and submodule(module, name) == specifier):
                yield at

    def uses_within(self, word: str, start: int, end: int) -> list[int]:
        data, length = self.data, len(word.encode())
        return [
            at
            for at in self.occurrences_within(word, start, end)
            if data.startswith(b"(", at + length) or self.use_at(at, length) != "text"
        ]

    def role_at(self, at: int) -> Code | Literal["variable", "member", "nothing"]:
        """The call whose callee is the word here, or else what the word names."""
        node = self._root.descendant_for_byte_range(at, at + 1)
        parent = node.parent if node and node.type == "identifier" else None
        if parent is None:
            # A string names a module when it is given to a function that imports.
            return "variable" if any(at == place for _, _, place in self._imports) else "nothing"
        if parent.type == "keyword_argument" and parent.start_byte == at:
            return "nothing"
        if parent.type == "call":
            return self._code(parent)
        return "member" if parent.type == "attribute" and parent.start_byte != at else "variable"

    def annotated_names(self, definition: Code) -> list[str]:
        """The variables that a class's body annotates, in order, with or without a value."""
        node = self._root.descendant_for_byte_range(definition.start, definition.end)
        node = node and (node.child_by_field_name("definition") or node)
        body = node and node.child_by_field_name("body")
        statements = [each.child(0) for each in parts(body)] if body else []
        annotated = [each for each in statements if each and each.child_by_field_name("type")]
        return [field_text(self, each, "left") for each in annotated]

    def computed_parts(self, code: Code) -> list[Code]:
        """The outermost interpolated strings and calls of `Is` within the span, in order."""
        found = [
            string
            for quote in _FORMATTED.finditer(self.data, code.start, code.end)
            if (string := self._outer(*quote.span(), "string_start"))
            and any(child.type == "interpolation" for child in string.named_children)
        ]
        for name in _IS_CALL.finditer(self.data, code.start, code.end):
            node = self._outer(*name.span(), "identifier")
            callee = node and node.child_by_field_name(
                "attribute" if node.type == "attribute" else "function"
            )
            if node and callee and callee.byte_range == name.span():
                call = node.parent if node.type == "attribute" else node
                if call and call.type == "call":
                    found.append(call)
        outermost: list[Code] = []
        for node in sorted(found, key=lambda node: (node.start_byte, -node.end_byte)):
            if not outermost or node.start_byte >= outermost[-1].end:
                outermost.append(self._code(node))
        return outermost
