"""Lower Python's statements, definitions and imports."""

from __future__ import annotations

from typing import Literal

from tree_sitter import Node

from snapsize.syntax import facts
from snapsize.syntax.facts import Code, Fact, Role, ready
from snapsize.syntax.nodes import Lowering, field, field_text, optional_field, parts, spanning
from snapsize.syntax.python_expressions import arguments, items, parameters, target_in
from snapsize.syntax.source import Source

_DEFINITIONS = ("class_definition", "decorated_definition", "function_definition")
_IMPORTS = ("import_from_statement", "import_statement")
_INERT = frozenset(("future_import_statement", "global_statement", "nonlocal_statement", "pass_statement"))
_LITERALS = ("string", "integer", "none", "true", "false")
_UNKNOWN = facts.Opaque([])


def _block(source: Source, node: Node) -> Fact:
    statements: list[tuple[Role, Code]] = []
    for child in parts(node):
        kind = child.type
        if kind == "expression_statement" and child.child_count == 1:
            child = child.child(0) or child
            kind = child.type
            if kind == "assignment" and child.child_by_field_name("right") is None:
                continue
        if kind not in _INERT:
            statements.append((_ROLES.get(kind, "effect"), source._code(child)))
    return facts.Block(statements)


def _assert(source: Source, node: Node) -> Fact:
    inner = parts(node)
    return (
        source._lower(inner[0]) if len(inner) == 1 else facts.Opaque([source._code(part) for part in inner])
    )


def _definition(source: Source, node: Node) -> Fact:
    inner = node.child_by_field_name("definition") or node
    name = field_text(source, inner, "name")

    def lower(_: Node) -> Fact:
        marks = [child for child in node.named_children if child.type == "decorator"]
        decorators = [source._code(value) for mark in marks for value in parts(mark)]
        body = field(source, inner, "body")
        if inner.type == "class_definition":
            bases, _keywords = arguments(source, inner.child_by_field_name("superclasses"))
            return facts.Class(name, bases, body, decorators)
        return facts.Function(name, parameters(source, inner), body, decorators)

    return facts.Assign(name, Code(node.start_byte, node.end_byte, lower, node), "variable")


def _dotted(source: Source, node: Node) -> str:
    return "".join(source._name(node).replace("\\", "").split())


def _import(source: Source, node: Node) -> Fact:
    origin = node.child_by_field_name("module_name")
    if origin and any(child.type == "wildcard_import" for child in node.named_children):
        return facts.ImportAll(_dotted(source, origin))
    bindings = []
    for child in node.children_by_field_name("name"):
        name, alias = (
            _dotted(source, child.child_by_field_name("name") or child),
            field_text(source, child, "alias"),
        )
        local = alias or name.partition(".")[0]
        value = (
            facts.Import(_dotted(source, origin), name) if origin else facts.Import(name if alias else local)
        )
        bindings.append(spanning(facts.Assign(local, spanning(value, child), "variable"), child))
    return bindings[0].fact() if len(bindings) == 1 else facts.Group(bindings)


def _if(source: Source, node: Node) -> Fact:
    def branch(clause: Node, otherwise: Code | None) -> Fact:
        return facts.If(field(source, clause, "condition"), field(source, clause, "consequence"), otherwise)

    rest = None
    for clause in reversed(node.children_by_field_name("alternative")):
        if clause.type == "else_clause":
            rest = field(source, clause, "body")
        else:
            span = clause.start_byte, node.end_byte
            rest = ready(facts.Block([("flow", ready(branch(clause, rest), *span))]), *span)
    return branch(node, rest)


def _loop(source: Source, node: Node) -> Fact:
    body = field(source, node, "body")
    if test := optional_field(source, node, "condition"):
        loop = facts.Loop(
            None, None, ready(facts.Block([("effect", test), ("flow", body)]), test.start, body.end)
        )
    else:
        loop = facts.Loop(target_in(source, node, "left"), field(source, node, "right"), body)
    clause = node.child_by_field_name("alternative")
    if clause is None:
        return loop
    otherwise = spanning(facts.Maybe([field(source, clause, "body")]), clause)
    return facts.Block([("flow", ready(loop, node.start_byte, body.end)), ("flow", otherwise)])


def _with(source: Source, node: Node) -> Fact:
    managers = [
        field(source, item, "value")
        for clause in parts(node)
        if clause.type == "with_clause"
        for item in parts(clause)
    ]
    if len(managers) == 1 and isinstance(listed := managers[0].fact(), facts.Items):
        managers = listed.items
    return facts.With(managers, field(source, node, "body"))


def _try(source: Source, node: Node) -> Fact:
    body = field(source, node, "body")
    clauses = [child for child in parts(node) if child.type != "block"]
    if handlers := [source._code(clause) for clause in clauses if clause.type != "finally_clause"]:
        body = ready(facts.Maybe([body, *handlers]), body.start, handlers[-1].end)
    last = [source._code(clause) for clause in clauses if clause.type == "finally_clause"]
    return facts.Block([("flow", body), ("flow", last[0])]) if last else body.fact()


def _clause(source: Source, node: Node) -> Fact:
    """An `except`, `else`, `finally` or `case`: what its head binds or tests, then its body."""
    steps: list[tuple[Role, Code]] = []
    for child in parts(node):
        if child.type == "block":
            steps.append(("flow", source._code(child)))
        elif child.type == "case_pattern":
            steps += [_unknown(source._name(name), name) for name in _captures(child)]
        elif child.type == "as_pattern":
            steps += [
                ("effect", source._code(parts(child)[0])),
                _unknown(field_text(source, child, "alias"), child),
            ]
        else:
            steps.append(("effect", source._code(child)))
    return facts.Block(steps)


def _unknown(name: str, node: Node) -> tuple[Role, Code]:
    return "binds", spanning(facts.Assign(name, spanning(_UNKNOWN, node), "variable"), node)


def _captures(pattern: Node) -> list[Node]:
    names, pending = [], [pattern]
    while pending:
        node = pending.pop()
        children = parts(node)
        if node.type == "identifier":
            names.append(node)
        elif node.type in ("class_pattern", "keyword_pattern"):
            pending += reversed(children[1:])
        elif node.type != "dotted_name" or len(children) == 1:
            pending += reversed(children)
    return names


def _match(source: Source, node: Node) -> Fact:
    body = node.child_by_field_name("body") or node
    steps: list[tuple[Role, Code]] = [
        ("effect", source._code(s)) for s in node.children_by_field_name("subject")
    ]
    subject = node.child_by_field_name("subject")
    is_simple = len(steps) == 1 and subject is not None and subject.type in ("identifier", "attribute")
    rest: Code | None = None
    for case in reversed(parts(body)):
        test = _case_test(source, steps[0][1] if is_simple else None, case)
        span = case.start_byte, node.end_byte
        rest = ready(facts.Block([("flow", ready(facts.If(test, source._code(case), rest), *span))]), *span)
    return facts.Block([*steps, ("flow", rest)] if rest else steps)


def _case_test(source: Source, subject: Code | None, case: Node) -> Code:
    """Only the wildcard and a literal, with no guard, are decided."""
    head = [child for child in parts(case) if child.type != "block"]
    inner = parts(head[0]) if len(head) == 1 else []
    test: Fact = _UNKNOWN
    if len(head) == 1 and source._name(head[0]) == "_":
        test = facts.Constant(True)
    elif (
        subject
        and len(inner) == 1
        and inner[0].type in _LITERALS
        and inner[0].start_byte == head[0].start_byte
    ):
        test = facts.Operation("==", [subject, source._code(inner[0])])
    return ready(test, case.start_byte, case.start_byte)


def _exit(kind: Literal["return", "throw", "break", "continue"]) -> Lowering:
    def leave(source: Source, node: Node) -> Fact:
        values = [source._code(child) for child in parts(node)]
        if len(values) > 1:
            return facts.Exit(kind, spanning(facts.Opaque(values), node))
        return facts.Exit(kind, values[0] if values else None)

    return leave


_FLOW: dict[str, Lowering] = {
    **dict.fromkeys(("for_statement", "while_statement"), _loop),
    **dict.fromkeys(("module", "block", "ERROR"), _block),
    "if_statement": _if,
    "with_statement": _with,
    "try_statement": _try,
    "match_statement": _match,
    "return_statement": _exit("return"),
    "raise_statement": _exit("throw"),
    "break_statement": _exit("break"),
    "continue_statement": _exit("continue"),
}
_ROLES: dict[str, Role] = {
    **dict.fromkeys((*_DEFINITIONS, *_IMPORTS, "assignment", "augmented_assignment"), "binds"),
    **dict.fromkeys((*_FLOW, "yield"), "flow"),
}
STATEMENTS: dict[str, Lowering] = {
    **_FLOW,
    **dict.fromkeys(_DEFINITIONS, _definition),
    **dict.fromkeys(_IMPORTS, _import),
    **dict.fromkeys(("case_clause", "else_clause", "except_clause", "finally_clause"), _clause),
    "assert_statement": _assert,
    "expression_statement": items,
}
