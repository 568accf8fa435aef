"""Lower JavaScript's statements, imports and exports."""

from __future__ import annotations

from typing import Literal

from tree_sitter import Node

from snapsize.syntax import facts
from snapsize.syntax.facts import Code, Fact, Role, ready, target_names
from snapsize.syntax.javascript_expressions import class_, function, property_key, target
from snapsize.syntax.nodes import Lowering, field, field_text, optional_field, parts, spanning
from snapsize.syntax.source import Source

_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_CLASSES = ("class_declaration", "abstract_class_declaration")
_DECLARATIONS = ("lexical_declaration", "variable_declaration")
_HOISTED = frozenset((*_FUNCTIONS, "import_statement"))
_BINDERS = frozenset(
    (*_HOISTED, *_CLASSES, *_DECLARATIONS, "export_statement", "enum_declaration", "internal_module")
)
_BINDING_EXPRESSIONS = frozenset(
    ("assignment_expression", "augmented_assignment_expression", "update_expression", "internal_module")
)
_INERT = frozenset(
    (
        "ambient_declaration",
        "comment",
        "debugger_statement",
        "empty_statement",
        "function_signature",
        "hash_bang_line",
        "interface_declaration",
        "type_alias_declaration",
    )
)


def _statements(source: Source, nodes: list[Node]) -> list[tuple[Role, Code]]:
    hoisted: list[tuple[Role, Code]] = []
    others: list[tuple[Role, Code]] = []
    for node in nodes:
        kind = node.type
        if kind == "expression_statement":
            inner = node.named_child(0) or node
            binds = inner.type in _BINDING_EXPRESSIONS or source.data.startswith(b"super(", inner.start_byte)
            others.append(("binds" if binds else "effect", source._code(inner)))
        elif kind in _BINDERS:
            declared = node.child_by_field_name("declaration") if kind == "export_statement" else None
            early = (declared.type if declared else kind) in _HOISTED
            (hoisted if early else others).append(("binds", source._code(node)))
        elif kind not in _INERT:
            others.append(("flow", source._code(node)))
    return hoisted + others


def _block(source: Source, node: Node) -> Fact:
    return facts.Block(_statements(source, node.named_children), scoped=True)


def _body(source: Source, node: Node | None) -> Code:
    """The body of a branch or a loop, as a block even when it has no braces."""
    if node is None:
        return ready(facts.Block([]), 0, 0)
    if node.type == "statement_block":
        return source._code(node)
    return spanning(facts.Block(_statements(source, [node])), node)


def _declaration(source: Source, node: Node) -> Fact:
    declares: Literal["constant", "variable"]
    declares = "constant" if source.data.startswith(b"const", node.start_byte) else "variable"
    assignments = [
        (child, facts.Assign(target(source, name), field(source, child, "value"), declares))
        for child in node.named_children
        if (name := child.child_by_field_name("name"))
    ]
    if len(assignments) == 1:
        return assignments[0][1]
    return facts.Group([spanning(assignment, child) for child, assignment in assignments])


def declared_names(fact: Fact) -> list[str]:
    each = [part.fact() for part in fact.parts] if isinstance(fact, facts.Group) else [fact]
    return [name for one in each if isinstance(one, facts.Assign) for name in target_names(one.target)]


def _named(lowering: Lowering) -> Lowering:
    def declare(source: Source, node: Node) -> Fact:
        value = Code(node.start_byte, node.end_byte, lambda same: lowering(source, same), node)
        return facts.Assign(field_text(source, node, "name"), value, "constant")

    return declare


def _enum(source: Source, node: Node) -> Fact:
    body = node.child_by_field_name("body") or node
    entries: list[tuple[str | Code | None, Code]] = [
        (property_key(source, member.child_by_field_name("name")), field(source, member, "value"))
        if member.type == "enum_assignment"
        else (property_key(source, member), spanning(facts.Opaque([]), member))
        for member in parts(body)
    ]
    return facts.Assign(field_text(source, node, "name"), spanning(facts.Entries(entries), body), "constant")


def _class_body(source: Source, node: Node) -> Fact:
    members: list[tuple[Role, Code]] = []
    for child in parts(node):
        name = property_key(source, child.child_by_field_name("name"))
        method = child.type == "method_definition"
        value = source._code(child) if method else optional_field(source, child, "value")
        if value and isinstance(name, str):
            members.append(("binds", spanning(facts.Assign(name, value, "constant"), child)))
        else:
            members.append(("effect", source._code(child)))
    return facts.Block(members)


def _text(source: Source, node: Node | None) -> str:
    name = property_key(source, node)
    return name if isinstance(name, str) else ""


def _import(source: Source, node: Node) -> Fact:
    module = _text(source, node.child_by_field_name("source"))
    names: list[tuple[str, str | None]] = []
    if (keyword := node.child(1)) and keyword.type in ("type", "typeof"):
        return facts.Group([])
    for clause in node.named_children:
        if clause.type == "import_require_clause":
            module = _text(source, clause.child_by_field_name("source"))
            names.append((source._name(parts(clause)[0]), "default"))
        elif clause.type == "import_clause":
            for child in parts(clause):
                if child.type == "identifier":
                    names.append((source._name(child), "default"))
                elif child.type == "namespace_import":
                    names += [(source._name(alias), None) for alias in parts(child)]
                else:
                    names += [_specifier(source, specifier) for specifier in parts(child)]
    if node.named_child_count == 1 and not names:
        return facts.Group([spanning(facts.Import(module), node)])
    return facts.Group(
        [
            spanning(facts.Assign(local, spanning(facts.Import(module, name), node), "constant"), node)
            for local, name in names
        ]
    )


def _specifier(source: Source, node: Node) -> tuple[str, str]:
    """The new name and the old one in `old as new`."""
    name = _text(source, node.child_by_field_name("name"))
    return _text(source, node.child_by_field_name("alias")) or name, name


def _export(source: Source, node: Node) -> Fact:
    def export(name: str, value: Fact, span: Node = node) -> Code:
        return spanning(facts.Export(name, spanning(value, span)), span)

    if declared := node.child_by_field_name("declaration"):
        code = source._code(declared)
        names = declared_names(code.fact())
        default = any(child.type == "default" for child in node.children)
        return facts.Group([code, *(export("default" if default else n, facts.Name(n)) for n in names)])
    if value := optional_field(source, node, "value"):
        return facts.Export("default", value)
    module = _text(source, node.child_by_field_name("source"))
    for child in parts(node):
        if child.type == "namespace_export":
            return facts.Group([export(source._name(alias), facts.Import(module)) for alias in parts(child)])
        if child.type == "export_clause":
            renames = [(specifier, *_specifier(source, specifier)) for specifier in parts(child)]
            return facts.Group(
                [
                    export(new, facts.Import(module, old))
                    if module
                    else export(new, facts.Name(old), specifier)
                    for specifier, new, old in renames
                ]
            )
    if module:
        return facts.ImportAll(module)
    return facts.Group(
        [spanning(facts.Export("default", source._code(child)), child) for child in parts(node)]
    )


def _if(source: Source, node: Node) -> Fact:
    clause = node.child_by_field_name("alternative")
    otherwise = parts(clause) if clause else []
    return facts.If(
        field(source, node, "condition"),
        _body(source, node.child_by_field_name("consequence")),
        _body(source, otherwise[0]) if otherwise else None,
    )


def _for_each(source: Source, node: Node) -> Fact:
    over = field(source, node, "right")
    if field_text(source, node, "operator") == "in":
        over = ready(facts.Operation("keys", [over]), over.start, over.end)
    variable = target(source, node.child_by_field_name("left") or node)
    return facts.Loop(variable, over, _body(source, node.child_by_field_name("body")), scoped=True)


def _for(source: Source, node: Node) -> Fact:
    body = _body(source, node.child_by_field_name("body"))
    first, test, step = (field(source, node, name) for name in ("initializer", "condition", "increment"))
    start, bound = first.fact(), test.fact()
    if (
        isinstance(start, facts.Assign)
        and isinstance(start.target, str)
        and isinstance(bound, facts.Operation)
    ):
        name, counted = start.target, bound.operands[0].fact()
        steps = source.text(step.start, step.end).replace(" ", "") in (f"{name}++", f"++{name}", f"{name}+=1")
        if steps and bound.operator in ("<", "<=") and counted == facts.Name(name):
            stop = bound.operands[1]
            if bound.operator == "<=":
                stop = ready(
                    facts.Operation("+", [stop, ready(facts.Constant(1), 0, 0)]), stop.start, stop.end
                )
            return facts.Loop(
                name,
                ready(facts.Operation("range", [start.value, stop]), first.start, test.end),
                body,
                scoped=True,
            )
    turn = spanning(facts.Block([("effect", test), ("flow", body), ("flow", step)]), node)
    return facts.Block([("flow", first), ("flow", spanning(facts.Loop(None, None, turn), node))], scoped=True)


def _while(source: Source, node: Node) -> Fact:
    test, body = field(source, node, "condition"), _body(source, node.child_by_field_name("body"))
    return facts.Loop(None, None, spanning(facts.Block([("effect", test), ("flow", body)]), node))


def _try(source: Source, node: Node) -> Fact:
    body = field(source, node, "body")
    if handler := node.child_by_field_name("handler"):
        body = ready(facts.Maybe([body, field(source, handler, "body")]), body.start, handler.end_byte)
    steps: list[tuple[Role, Code]] = [("flow", body)]
    if finalizer := node.child_by_field_name("finalizer"):
        steps.append(("flow", field(source, finalizer, "body")))
    return facts.Block(steps)


def _switch(source: Source, node: Node) -> Fact:
    cases = []
    for case in parts(node.child_by_field_name("body") or node):
        body = facts.Block(_statements(source, case.children_by_field_name("body")))
        cases.append((optional_field(source, case, "value"), spanning(body, case)))
    return facts.Switch(field(source, node, "value"), cases)


def _namespace(source: Source, node: Node) -> Fact:
    """As TypeScript compiles it: a function, called at once, that returns an object of what it exports."""
    body = node.child_by_field_name("body") or node
    nodes = [child.child_by_field_name("declaration") or child for child in body.named_children]
    statements = _statements(source, nodes if body is not node else [])
    names = [name for role, code in statements if role == "binds" for name in declared_names(code.fact())]
    members = facts.Entries([(name, spanning(facts.Name(name), body)) for name in names])
    result = spanning(facts.Exit("return", spanning(members, body)), body)
    function = facts.Function("", [], spanning(facts.Block([*statements, ("flow", result)]), body))
    value = spanning(facts.Call(spanning(function, body), []), body)
    return facts.Assign(field_text(source, node, "name"), value, "constant")


def _exit(kind: Literal["return", "yield", "throw", "break", "continue"]) -> Lowering:
    def leave(source: Source, node: Node) -> Fact:
        value = parts(node) if kind not in ("break", "continue") else None
        return facts.Exit(kind, source._code(value[0]) if value else None)

    return leave


def _nested(source: Source, node: Node) -> Fact:
    return facts.Block([("flow", _body(source, node.child_by_field_name("body")))])


STATEMENTS: dict[str, Lowering] = {
    **dict.fromkeys(("program", "statement_block", "ERROR"), _block),
    **dict.fromkeys(_DECLARATIONS, _declaration),
    **dict.fromkeys(_FUNCTIONS, _named(function)),
    **dict.fromkeys(_CLASSES, _named(class_)),
    **dict.fromkeys(("while_statement", "do_statement"), _while),
    **dict.fromkeys(("labeled_statement", "class_static_block"), _nested),
    "enum_declaration": _enum,
    "internal_module": _namespace,
    "class_body": _class_body,
    "import_statement": _import,
    "export_statement": _export,
    "if_statement": _if,
    "for_in_statement": _for_each,
    "for_statement": _for,
    "try_statement": _try,
    "switch_statement": _switch,
    "return_statement": _exit("return"),
    "throw_statement": _exit("throw"),
    "break_statement": _exit("break"),
    "continue_statement": _exit("continue"),
    "yield_expression": _exit("yield"),
}
