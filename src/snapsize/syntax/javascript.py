"""The front end for JavaScript and TypeScript, with or without JSX."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from functools import cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from snapsize.syntax.facts import Block, Code, Fact, Opaque
from snapsize.syntax.javascript_expressions import EXPRESSIONS
from snapsize.syntax.javascript_repair import repaired
from snapsize.syntax.javascript_statements import STATEMENTS, declared_names
from snapsize.syntax.source import Source

_LOWERINGS = EXPRESSIONS | STATEMENTS
_ASSIGNED = re.compile(
    rb"\s*(?:(?:[-+*/%&|^]|\*\*|&&|\|\||\?\?)?=(?![=>])|\+\+|--|[,\]}][^;=(]{0,200}=(?![=>]))"
)
_MUTATED = re.compile(
    rb"(?:!?\??\.[\w$]+|\[[^\]\n]{0,200}\]){0,8}"
    rb"(?:\??\.(?:push|pop|shift|unshift|splice|sort|reverse|fill|add|set|delete|clear)\b"
    rb"|(?:\.[\w$]+|\[[^\]\n]{0,200}\])\s*(?:[-+*/|&?]{0,2}=(?![=>])|\+\+|--))"
)
_MUTATOR = re.compile(rb"(?:\bdelete\s+|Object\.(?:assign|defineProperty)\(\s*)\Z")
_DECLARER = re.compile(rb"\b(?:const|let|function) \Z")
_VARIABLES = ("identifier", "shorthand_property_identifier")
_EXITS = re.compile(rb"return|break|continue|yield")
_PATTERNS = frozenset(("array_pattern", "object_pattern", "pair_pattern", "rest_pattern"))
_ASSIGNMENTS = frozenset(("assignment_expression", "augmented_assignment_expression", "update_expression"))
_FUNCTIONS = frozenset(
    (
        "arrow_function",
        "function_declaration",
        "function_expression",
        "generator_function",
        "generator_function_declaration",
        "method_definition",
    )
)


@cache
def _parser(jsx: bool) -> Parser:
    grammar = tree_sitter_typescript.language_tsx if jsx else tree_sitter_typescript.language_typescript
    return Parser(Language(grammar()))


def parse(data: bytes, jsx: bool) -> JavaScript:
    """`<T>value` is a cast without JSX and a tag with it, so the caller must say which this is."""
    data = data.removeprefix(BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n" if b"\n" in data else b"\r", b"\n")
    parser = _parser(jsx)
    tree = parser.parse(data)
    if tree.root_node.has_error:
        tree = repaired(parser, data, tree)
    return JavaScript(data, tree)


class JavaScript(Source):
    mutation_after, mutation_before = _MUTATED, _MUTATOR
    text_nodes = frozenset(("string_fragment", "jsx_text"))
    statement_lists = frozenset(("program", "statement_block", "switch_case", "switch_default", "class_body"))

    def _lower(self, node: Node) -> Fact:
        lowering = _LOWERINGS.get(node.type)
        if lowering is None:
            return Opaque([self._code(child) for child in node.named_children])
        return lowering(self, node)

    def is_rebound(self, name: str, start: int, end: int) -> bool:
        length = len(name.encode())
        return any(
            self._hides_assignment(at, length, start, end)
            for at in self.occurrences_within(name, start, end)
            if _ASSIGNED.match(self.data, at + length) or self.data[at - 2 : at] in (b"++", b"--")
        )

    def _hides_assignment(self, at: int, length: int, start: int, end: int) -> bool:
        target = self._root.descendant_for_byte_range(at, at + length)
        if target is None or target.type not in ("identifier", "shorthand_property_identifier_pattern"):
            return False
        while (node := target.parent) and node.type in _PATTERNS:
            target = node
        if node is None or node.type not in _ASSIGNMENTS or node.named_child(0) != target:
            return False
        node = node.parent
        if node and node.type == "for_statement":
            return False
        if node is None or node.type != "expression_statement":
            return True
        outer = node.parent
        while outer and (outer.start_byte > start or outer.end_byte < end):
            if outer.type in _FUNCTIONS:
                return True
            outer = outer.parent
        return False

    def _is_mere_mention(self, name: Node) -> bool:
        if self.data[name.start_byte - 1] == ord("."):
            return False
        if name.type == "string_fragment":
            holder = name.parent and name.parent.parent
            compared = (
                holder
                and holder.type == "binary_expression"
                and b"==" in self.data[holder.start_byte : holder.end_byte]
            )
            return bool(compared or (holder and holder.type in ("literal_type", "switch_case")))
        if name.type == "property_identifier":
            return name.parent is not None and name.parent.type not in ("member_expression", "pair_pattern")
        places = self.occurrences(self._name(name)) if name.type in _VARIABLES else ()
        return any(_DECLARER.search(self.data, max(at - 10, 0), at) for at in places[:50])

    def set_elsewhere(self, block: Code) -> dict[str, list[Code]]:
        found: dict[str, list[Code]] = {}
        fact = block.fact()
        for role, statement in fact.statements if isinstance(fact, Block) else ():
            if role == "binds" and self.data.startswith((b"let ", b"var "), statement.start):
                for name in declared_names(statement.fact()):
                    places = self.occurrences_within(name, statement.end, block.end)
                    written = (at for at in places if _ASSIGNED.match(self.data, at + len(name.encode())))
                    targets = (self._root.descendant_for_byte_range(at, at + 1) for at in written)
                    found[name] = [self._code(each.parent) for each in targets if each and each.parent]
        return found

    def may_exit(self, code: Code) -> bool:
        return self.data.startswith(b"throw", code.start) or bool(
            _EXITS.search(self.data, code.start, code.end)
        )
