"""Lower JavaScript's expressions, functions and binding patterns."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node

from snapsize import limits
from snapsize.measure import count_lines
from snapsize.syntax import facts
from snapsize.syntax.facts import Code, Fact, Target, ready
from snapsize.syntax.javascript_literals import number, unescape
from snapsize.syntax.nodes import ABSENT, Lowering, field, field_text, optional_field, parts, spanning
from snapsize.syntax.source import Source

_OPERATORS = {"===": "==", "!==": "!=", "==": "loosely ==", "!=": "loosely !=", "&&": "and", "||": "or"}
_UNARY = {"!": "not", "-": "negate", "typeof": "typeof"}
_WRAPPERS = frozenset(
    (
        "as_expression",
        "await_expression",
        "instantiation_expression",
        "jsx_expression",
        "non_null_expression",
        "parenthesized_expression",
        "satisfies_expression",
        "type_assertion",
    )
)


def _unwrap(source: Source, node: Node) -> Fact:
    while node.type in _WRAPPERS:
        inner = parts(node)
        if not inner:
            return ABSENT
        if node.type == "instantiation_expression" and node.has_error:
            # The grammar can take the `<` of a comparison for the start of type arguments.
            return facts.Opaque([source._code(inner[0])])
        node = inner[-1] if node.type == "type_assertion" else inner[0]
    return source._lower(node)


def _name(source: Source, node: Node) -> Fact:
    return facts.Name(source._name(node))


def _number(source: Source, node: Node) -> Fact:
    try:
        return facts.Constant(number(source._name(node)))
    except ValueError:
        return facts.Opaque([])


def _string(source: Source, node: Node) -> Fact:
    raw = source.data[node.start_byte + 1 : node.end_byte - 1]
    return facts.String((unescape(raw),), count_lines(raw))


def _template(source: Source, node: Node, decode: Callable[[bytes], str] = unescape) -> facts.String:
    data, start, end = source.data, node.start_byte + 1, node.end_byte - 1
    raw = data[start:end]
    if b"${" not in raw:
        return facts.String((decode(raw),), count_lines(raw))
    pieces: list[str | Code] = []
    for child in node.named_children:
        if child.type == "template_substitution" and (inner := parts(child)):
            pieces += (decode(data[start : child.start_byte]), source._code(inner[0]))
            start = child.end_byte
    return facts.String((*pieces, decode(data[start:end])), count_lines(raw))


def _member(source: Source, node: Node) -> Fact:
    name = node.child_by_field_name("property") or node
    return facts.Member(field(source, node, "object"), source._name(name), name.start_byte)


def _call(source: Source, node: Node) -> Fact:
    callee = field(source, node, "function" if node.type == "call_expression" else "constructor")
    arguments = node.child_by_field_name("arguments")
    if arguments is None:
        return facts.Call(callee, [])
    if arguments.type != "template_string":
        return facts.Call(callee, [source._code(child) for child in parts(arguments)])
    if source.data[callee.start : callee.end] == b"String.raw":
        return _template(source, arguments, lambda raw: raw.decode(errors="replace"))
    template = _template(source, arguments)
    start = arguments.start_byte
    strings = [ready(facts.String((p,), 0), start, start) for p in template.parts if isinstance(p, str)]
    values = [part for part in template.parts if isinstance(part, Code)]
    return facts.Call(callee, [ready(facts.TemplateStrings(strings), start, start), *values])


def _array(source: Source, node: Node) -> Fact:
    items: list[Code] = []
    commas = 0
    for child in node.children:
        if child.type == ",":
            commas += 1
            if len(items) < commas:
                items.append(ready(ABSENT, child.start_byte, child.start_byte))
        elif child.is_named and not child.is_extra:
            items.append(source._code(child))
    return facts.Items(items)


def property_key(source: Source, node: Node | None) -> str | Code:
    if node is None:
        return ""
    if node.type == "string":
        return unescape(source.data[node.start_byte + 1 : node.end_byte - 1])
    if node.type == "computed_property_name" and (inner := parts(node)):
        return source._code(inner[0])
    return source._name(node)


def _object(source: Source, node: Node) -> Fact:
    entries: list[tuple[str | Code | None, Code]] = []
    for child in parts(node):
        if child.type == "pair":
            entries.append(
                (property_key(source, child.child_by_field_name("key")), field(source, child, "value"))
            )
        elif child.type == "method_definition":
            entries.append((property_key(source, child.child_by_field_name("name")), source._code(child)))
        elif child.type == "shorthand_property_identifier":
            entries.append((source._name(child), source._code(child)))
        else:
            spread = child.type == "spread_element" and parts(child)
            entries.append((None, source._code(spread[0] if spread else child)))
    return facts.Entries(entries)


def _spread(source: Source, node: Node) -> Fact:
    inner = parts(node)
    return facts.Spread(source._code(inner[0])) if inner else ABSENT


def _binary(source: Source, node: Node) -> Fact:
    operator = field_text(source, node, "operator")
    operands = [field(source, node, "left"), field(source, node, "right")]
    return facts.Operation(_OPERATORS.get(operator, operator), operands)


def _unary(source: Source, node: Node) -> Fact:
    operator = _UNARY.get(field_text(source, node, "operator"))
    operands = [field(source, node, "argument")]
    return facts.Operation(operator, operands) if operator else facts.Opaque(operands)


def _choice(source: Source, node: Node) -> Fact:
    return facts.Choice(*(field(source, node, name) for name in ("condition", "consequence", "alternative")))


def _assignment(source: Source, node: Node) -> Fact:
    return facts.Assign(
        target(source, node.child_by_field_name("left") or node), field(source, node, "right")
    )


def _update(source: Source, node: Node) -> Fact:
    """`a += b` and `a++`"""
    changed = parts(node)[0]
    operator = field_text(source, node, "operator")[:-1]
    amount = optional_field(source, node, "right") or ready(facts.Constant(1), node.end_byte, node.end_byte)
    value = facts.Operation(_OPERATORS.get(operator, operator), [source._code(changed), amount])
    return facts.Assign(target(source, changed), spanning(value, node))


def target(source: Source, node: Node, depth: int = 0) -> Target:
    kind = node.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        return source._name(node)
    if kind not in ("array_pattern", "object_pattern") or depth > limits.NESTING_DEPTH:
        return source._code(node)
    unpack = facts.Unpack([], by_position=kind == "array_pattern")
    position = 0
    for child in node.children:
        if child.type == ",":
            if unpack.by_position and len(unpack.parts) == position:
                # A skipped item binds nothing, and is not part of the rest.
                unpack.parts.append((position, facts.Unpack([]), None))
            position += 1
        elif child.type == "rest_pattern":
            unpack.rest = target(source, parts(child)[0], depth + 1)
        elif child.is_named and not child.is_extra:
            key = property_key(source, child.child_by_field_name("key"))
            part = child.child_by_field_name("value") or child if child.type == "pair_pattern" else child
            default = None
            if part.type in ("assignment_pattern", "object_assignment_pattern"):
                default, part = (
                    optional_field(source, part, "right"),
                    part.child_by_field_name("left") or part,
                )
            name = key if isinstance(key, str) and key else source._name(part)
            unpack.parts.append(
                (position if unpack.by_position else name, target(source, part, depth + 1), default)
            )
    return unpack


def _parameters(source: Source, node: Node) -> list[facts.Parameter]:
    listed = node.child_by_field_name("parameters")
    if listed is None:
        return [facts.Parameter(field_text(source, node, "parameter"))]
    found = []
    for child in listed.named_children:
        pattern = child.child_by_field_name("pattern")
        if pattern is None or pattern.type == "this":
            continue
        if pattern.type == "rest_pattern":
            found.append(facts.Parameter(target(source, parts(pattern)[0]), kind="rest"))
        else:
            found.append(facts.Parameter(target(source, pattern), optional_field(source, child, "value")))
    return found


def function(source: Source, node: Node) -> Fact:
    arrow = node.type == "arrow_function"
    name = "" if arrow else field_text(source, node, "name")
    getter = node.type == "method_definition" and any(child.type == "get" for child in node.children)
    body = field(source, node, "body")
    return facts.Function(name, _parameters(source, node), body, binds_this=not arrow, is_getter=getter)


def class_(source: Source, node: Node) -> Fact:
    bases = [
        field(source, clause, "value")
        for child in node.named_children
        if child.type == "class_heritage"
        for clause in child.named_children
        if clause.type == "extends_clause"
    ]
    return facts.Class(field_text(source, node, "name"), bases, field(source, node, "body"))


def _regex(source: Source, node: Node) -> Fact:
    return facts.Regex(field_text(source, node, "pattern"), field_text(source, node, "flags"))


def _constant(value: bool | facts.Undefined | None) -> Lowering:
    fact = facts.Constant(value)
    return lambda source, node: fact


EXPRESSIONS: dict[str, Lowering] = {
    **dict.fromkeys(_WRAPPERS, _unwrap),
    **dict.fromkeys(
        ("identifier", "shorthand_property_identifier", "this", "super", "import", "meta_property"), _name
    ),
    **dict.fromkeys(
        ("arrow_function", "function_expression", "generator_function", "method_definition"), function
    ),
    "true": _constant(True),
    "false": _constant(False),
    "null": _constant(None),
    "undefined": _constant(facts.UNDEFINED),
    "number": _number,
    "string": _string,
    "template_string": _template,
    "regex": _regex,
    "member_expression": _member,
    "subscript_expression": lambda s, node: facts.Index(field(s, node, "object"), field(s, node, "index")),
    "call_expression": _call,
    "new_expression": _call,
    "array": _array,
    "object": _object,
    "spread_element": _spread,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "ternary_expression": _choice,
    "assignment_expression": _assignment,
    "augmented_assignment_expression": _update,
    "update_expression": _update,
    "class": class_,
}
