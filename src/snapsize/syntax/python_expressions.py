"""Lower Python's expressions, parameters and assignment targets."""

from __future__ import annotations

from typing import Literal

from tree_sitter import Node

from snapsize import limits
from snapsize.syntax import facts
from snapsize.syntax.facts import Code, Fact, Target, ready
from snapsize.syntax.nodes import ABSENT, Lowering, field, field_text, optional_field, parts, spanning
from snapsize.syntax.python_strings import format_specifier, string
from snapsize.syntax.source import Source

_OPERATORS = frozenset(
    ("+", "-", "*", "/", "//", "%", "==", "!=", "<", "<=", ">", ">=", "in", "is", "and", "or")
)
_NEGATED = {"not in": "in", "is not": "is"}
# The grammar binds a star too tightly, as `(*a).b`, so `_element` looks for it and the node is a wrapper.
_WRAPPERS = frozenset(("await", "list_splat", "parenthesized_expression", "parenthesized_list_splat"))
_SEQUENCES = frozenset(("expression_list", "list", "list_pattern", "pattern_list", "tuple", "tuple_pattern"))


def _unwrap(source: Source, node: Node) -> Fact:
    while node.type in _WRAPPERS:
        inner = parts(node)
        if not inner:
            return ABSENT
        node = inner[0]
    return source._lower(node)


def _element(source: Source, node: Node) -> Code:
    code = source._code(node)
    return spanning(facts.Spread(code), node) if _is_starred(source, node) else code


def _is_starred(source: Source, node: Node) -> bool:
    return source.data.startswith(b"*", node.start_byte)


def items(source: Source, node: Node) -> Fact:
    return facts.Items([_element(source, child) for child in parts(node)])


def _number(source: Source, node: Node) -> Fact:
    text = source._name(node)
    try:
        return facts.Constant(int(text, 0) if node.type == "integer" else float(text))
    except ValueError:
        return facts.Opaque([])


def _member(source: Source, node: Node) -> Fact:
    name = node.child_by_field_name("attribute") or node
    return facts.Member(field(source, node, "object"), source._name(name), name.start_byte)


def _subscript(source: Source, node: Node) -> Fact:
    owner, keys = field(source, node, "value"), node.children_by_field_name("subscript")
    if len(keys) != 1 or _is_starred(source, keys[0]) or any(child.type == "," for child in node.children):
        key = facts.Items([_element(source, child) for child in keys])
        return facts.Index(owner, ready(key, owner.end, node.end_byte))
    if keys[0].type != "slice":
        return facts.Index(owner, source._code(keys[0]))
    bounds = [ready(facts.Constant(None), owner.end, owner.end)] * 2
    position = 0
    for child in keys[0].children:
        if child.type == ":":
            position += 1
        elif not child.is_extra:
            if position > 1:
                return facts.Opaque([owner, source._code(keys[0])])
            bounds[position] = source._code(child)
    return facts.Operation("slice", [owner, *bounds])


def arguments(source: Source, node: Node | None) -> tuple[list[Code], list[tuple[str | None, Code]]]:
    if node is not None and node.type == "generator_expression":
        return [source._code(node)], []
    positional: list[Code] = []
    keywords: list[tuple[str | None, Code]] = []
    for child in parts(node) if node else ():
        if child.type == "keyword_argument":
            keywords.append((field_text(source, child, "name"), field(source, child, "value")))
        elif child.type == "dictionary_splat":
            keywords += [(None, source._code(inner)) for inner in parts(child)]
        else:
            positional.append(_element(source, child))
    return positional, keywords


def _call(source: Source, node: Node) -> Fact:
    return facts.Call(
        field(source, node, "function"), *arguments(source, node.child_by_field_name("arguments"))
    )


def _dictionary(source: Source, node: Node) -> Fact:
    entries: list[tuple[str | Code | None, Code]] = []
    for child in parts(node):
        if child.type == "pair":
            entries.append((field(source, child, "key"), field(source, child, "value")))
        else:
            entries += [(None, source._code(inner)) for inner in parts(child)]
    return facts.Entries(entries)


def _operation(operator: str, left: Code, right: Code) -> Fact:
    if operator in _NEGATED:
        plain = facts.Operation(_NEGATED[operator], [left, right])
        return facts.Operation("not", [ready(plain, left.start, right.end)])
    return facts.Operation(operator, [left, right]) if operator in _OPERATORS else facts.Opaque([left, right])


def _binary(source: Source, node: Node) -> Fact:
    operator = field_text(source, node, "operator").removesuffix("=")
    return _operation(operator, field(source, node, "left"), field(source, node, "right"))


def _comparison(source: Source, node: Node) -> Fact:
    operands = [source._code(child) for child in parts(node)]
    operators = node.children_by_field_name("operators")
    if len(operands) != len(operators) + 1 or not operators:
        return facts.Opaque(operands)
    chain = _operation(operators[0].type, operands[0], operands[1])
    for operator, left, right in zip(operators[1:], operands[1:], operands[2:], strict=False):
        pair = ready(_operation(operator.type, left, right), left.start, right.end)
        chain = facts.Operation("and", [ready(chain, node.start_byte, left.end), pair])
    return chain


def _unary(source: Source, node: Node) -> Fact:
    operand = [field(source, node, "argument")]
    if node.type == "not_operator":
        return facts.Operation("not", operand)
    return (
        facts.Operation("negate", operand)
        if field_text(source, node, "operator") == "-"
        else facts.Opaque(operand)
    )


def _choice(source: Source, node: Node) -> Fact:
    children = parts(node)
    codes = [source._code(child) for child in children]
    if len(codes) != 3:
        return facts.Opaque(codes)
    if children[0].type != "named_expression":
        return facts.Choice(codes[1], codes[0], codes[2])
    # The grammar reads `x := a if b else c` as `(x := a) if b else c`.
    then = field(source, children[0], "value")
    choice = ready(facts.Choice(codes[1], then, codes[2]), then.start, node.end_byte)
    return facts.Assign(field_text(source, children[0], "name"), choice, "variable")


def _comprehension(source: Source, node: Node) -> Fact:
    clauses: list[tuple[Target, Code, list[Code]]] = []
    for child in parts(node):
        if child.type == "for_in_clause":
            clauses.append((target_in(source, child, "left"), field(source, child, "right"), []))
        elif child.type == "if_clause" and clauses:
            clauses[-1][2].extend(source._code(test) for test in parts(child))
    body = node.child_by_field_name("body")
    if body and body.type == "pair":
        return facts.Comprehension(field(source, body, "value"), clauses, field(source, body, "key"))
    comprehension = facts.Comprehension(field(source, node, "body"), clauses)
    return (
        facts.Opaque([spanning(comprehension, node)]) if body and _is_starred(source, body) else comprehension
    )


def target_in(source: Source, node: Node, name: str) -> Target:
    child = node.child_by_field_name(name)
    return _target(source, child, 0) if child else field(source, node, name)


def _target(source: Source, node: Node, depth: int) -> Target:
    """Parts after a star count from the end. The star then has the key `*`, which no sequence holds."""
    kind = node.type
    if kind == "identifier":
        return source._name(node)
    children = parts(node)
    if depth >= limits.NESTING_DEPTH:
        return source._code(node)
    bracketed = kind == "tuple_pattern" and all(child.type != "," for child in node.children)
    if len(children) == 1 and (
        bracketed or kind in _WRAPPERS or kind in ("as_pattern_target", "list_splat_pattern")
    ):
        return _target(source, children[0], depth + 1)
    if kind not in _SEQUENCES:
        return source._code(node)
    unpack = facts.Unpack([])
    shift = 0
    for position, child in enumerate(children):
        inner = _target(source, child, depth + 1)
        if not _is_starred(source, child):
            unpack.parts.append((position - shift, inner, None))
        elif position == len(children) - 1:
            unpack.rest = inner
        else:
            unpack.parts.append(("*", inner, None))
            shift = len(children)
    return unpack


def _assignment(source: Source, node: Node) -> Fact:
    return facts.Assign(target_in(source, node, "left"), field(source, node, "right"), "variable")


def _update(source: Source, node: Node) -> Fact:
    return facts.Assign(target_in(source, node, "left"), spanning(_binary(source, node), node), "variable")


def _walrus(source: Source, node: Node) -> Fact:
    return facts.Assign(field_text(source, node, "name"), field(source, node, "value"), "variable")


def _alias(source: Source, node: Node) -> Fact:
    return facts.Assign(target_in(source, node, "alias"), source._code(parts(node)[0]), "variable")


def _yield(source: Source, node: Node) -> Fact:
    values = [source._code(child) for child in parts(node)]
    if any(child.type == "from" for child in node.children):
        return facts.Exit("yield", spanning(facts.Opaque(values), node))
    return facts.Exit("yield", values[0] if values else None)


def parameters(source: Source, function: Node) -> list[facts.Parameter]:
    listed = function.child_by_field_name("parameters")
    found = []
    kind: Literal["plain", "keyword-only"] = "plain"
    for child in parts(listed) if listed else ():
        name = parts(child)[0] if child.type.endswith("_parameter") else child
        if name.type == "dictionary_splat_pattern":
            found += [facts.Parameter(source._name(inner), None, "keywords") for inner in parts(name)]
        elif name.type in ("list_splat_pattern", "keyword_separator"):
            found += [facts.Parameter(source._name(inner), None, "rest") for inner in parts(name)]
            kind = "keyword-only"
        elif name.type != "positional_separator":
            found.append(facts.Parameter(source._name(name), optional_field(source, child, "value"), kind))
    return found


EXPRESSIONS: dict[str, Lowering] = {
    **dict.fromkeys(_WRAPPERS, _unwrap),
    **dict.fromkeys(("string", "concatenated_string"), string),
    **dict.fromkeys(("integer", "float"), _number),
    **dict.fromkeys((*_SEQUENCES, "set"), items),
    **dict.fromkeys(("binary_operator", "boolean_operator"), _binary),
    **dict.fromkeys(("unary_operator", "not_operator"), _unary),
    **dict.fromkeys(("list_comprehension", "set_comprehension"), _comprehension),
    **dict.fromkeys(("dictionary_comprehension", "generator_expression"), _comprehension),
    "identifier": lambda source, node: facts.Name(source._name(node)),
    "true": lambda source, node: facts.Constant(True),
    "false": lambda source, node: facts.Constant(False),
    "none": lambda source, node: facts.Constant(None),
    "lambda": lambda source, node: facts.Function(
        "<lambda>", parameters(source, node), field(source, node, "body")
    ),
    "format_specifier": format_specifier,
    "attribute": _member,
    "subscript": _subscript,
    "call": _call,
    "dictionary": _dictionary,
    "comparison_operator": _comparison,
    "conditional_expression": _choice,
    "assignment": _assignment,
    "augmented_assignment": _update,
    "named_expression": _walrus,
    "as_pattern": _alias,
    "yield": _yield,
}
