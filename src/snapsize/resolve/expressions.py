"""Fold expressions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from snapsize import limits
from snapsize.resolve import members, text
from snapsize.resolve.binding import assign
from snapsize.resolve.calls import Invocation, apply
from snapsize.resolve.flow import for_each
from snapsize.resolve.modules import Module
from snapsize.resolve.operators import choice, operation
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.statements import inner_assignment, passed_over, run_statements
from snapsize.resolve.values import (
    SCALARS,
    TOO_MANY,
    UNKNOWN,
    Class,
    Closure,
    Entries,
    Items,
    TemplateStrings,
    Unknown,
    is_hot,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import Code, target_names

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator


def _string(ev: Evaluator, fact: facts.String, code: Code, scope: Scope) -> object:
    if len(fact.parts) == 1 and isinstance(fact.parts[0], str):
        return fact.parts[0]
    return text.concat(*(part if isinstance(part, str) else _shown(ev, part, scope) for part in fact.parts))


def _shown(ev: Evaluator, code: Code, scope: Scope) -> object:
    value = ev.text(ev.value(code, scope))
    return Unknown(scope.module.source, code) if type(value) is Unknown else value


def _member(ev: Evaluator, fact: facts.Member, code: Code, scope: Scope) -> object:
    return members.member(ev, ev.value(fact.owner, scope), fact.name, scope, fact.name_start)


def _owner(ev: Evaluator, code: Code, name: object, scope: Scope) -> object:
    """What is being asserted on does not matter to a matcher, so it is not folded."""
    is_call = name in ev.host.methods and scope.module.source.data.find(b"(", code.start, code.end) >= 0
    if is_call and not scope.whole and not scope.heat.touches(code):
        return UNKNOWN
    return ev.value(code, scope)


def _index(ev: Evaluator, fact: facts.Index, code: Code, scope: Scope) -> object:
    owner = ev.value(fact.owner, scope)
    return members.item(ev, owner, ev.value(fact.key, scope), scope, _name_start(fact.key))


def _name_start(key: Code) -> int:
    return key.start + isinstance(key.fact(), facts.String)


def _listed(ev: Evaluator, codes: Sequence[Code], scope: Scope) -> Items:
    listed = Items([])
    for code in codes:
        # Looking at the first byte spares lowering every argument just to rule out a spread.
        if scope.module.source.data[code.start : code.start + 1] in b".*" and isinstance(
            fact := code.fact(), facts.Spread
        ):
            spread = members.iterate(ev, ev.value(fact.value, scope))
            added = spread.items
            listed.sparse |= spread.sparse or (listed.open is not None and bool(added))
            if spread.open:
                listed.typical = None if listed.open else spread.typical
            listed.open = listed.open or spread.open
            listed.items += added
            if len(listed.items) > limits.VALUES_PER_EXPRESSION:
                return Items([], TOO_MANY)
        else:
            listed.sparse |= listed.open is not None
            listed.items.append(ev.lazy(code, scope))
    return listed


def _call(ev: Evaluator, fact: facts.Call, code: Code, scope: Scope) -> object:
    written = fact.callee.fact()
    at = fact.callee.start
    if isinstance(written, facts.Member):
        at = written.name_start
        owner = _owner(ev, written.owner, written.name, scope)
        callee = ev.force(members.member(ev, owner, written.name, scope, at))
        if isinstance(callee, Closure) and isinstance(owner, Entries):
            callee = callee.bound_to(owner)
    else:
        at = _name_start(written.key) if isinstance(written, facts.Index) else at
        callee = ev.value(fact.callee, scope)
    listed = _listed(ev, fact.arguments, scope)
    call = Invocation(ev, scope, code, at, listed.items, open=listed.open)
    if listed.sparse:
        call = call.passing([each if is_hot(each) else UNKNOWN for each in listed.items], UNKNOWN)
    if fact.keywords:
        given = _entries(ev, facts.Entries(list(fact.keywords)), code, scope)
        call.keywords = {name: value for name, value in given.entries.items() if isinstance(name, str)}
        call.open = call.open or given.open
    return apply(callee, call)


def _entries(ev: Evaluator, fact: facts.Entries, code: Code, scope: Scope) -> Entries:
    built = Entries({})
    for key, value in fact.entries:
        if key is None:
            spread = ev.value(value, scope)
            if not isinstance(spread, (Entries, *SCALARS)) or (isinstance(spread, Entries) and spread.open):
                _admit_any_key(built, Unknown(scope.module.source, value))
            if isinstance(spread, Entries):
                built.entries |= spread.entries
            continue
        name = key if isinstance(key, str) else members.as_key(ev, ev.glance(key, scope))
        entry = ev.lazy(value, scope)
        if isinstance(name, SCALARS):
            built.entries[name] = entry
        else:
            _admit_any_key(built, UNKNOWN)
    return built


def _admit_any_key(built: Entries, cause: Unknown) -> None:
    """A key that is not known may also replace an earlier one."""
    built.entries = {name: each if is_hot(each) else UNKNOWN for name, each in built.entries.items()}
    built.open = cause


def _comprehension(ev: Evaluator, fact: facts.Comprehension, code: Code, scope: Scope) -> object:
    built = Items([])
    outer = ev.region

    def clause(number: int, scope: Scope) -> None:
        if number == len(fact.clauses):
            element = ev.lazy(fact.element, scope)
            if ev.region is not outer:
                built.sparse = True
            built.items.append(Items([ev.lazy(fact.key, scope), element]) if fact.key else element)
            return
        target, over, conditions = fact.clauses[number]
        items = members.iterate(ev, ev.value(over, scope))
        built.open = built.open or items.open

        def turn(each: object, position: object) -> None:
            inner = scope.inner(code, ev.tick())
            if scope.heat.touches(over):
                inner.heat = scope.heat.spread(tuple(target_names(target)), code)
            assign(ev, target, each, inner, "variable")
            verdicts = [members.truth(ev, ev.glance(condition, inner)) for condition in conditions]
            if False not in verdicts and len(built.items) <= limits.VALUES_PER_EXPRESSION:
                ev.region = Region(ev.region) if None in verdicts else ev.region
                clause(number + 1, inner)

        for_each(ev, items, turn)

    clause(0, scope)
    if not built.items:
        passed_over(ev, fact.element, scope)
    if len(built.items) > limits.VALUES_PER_EXPRESSION:
        return Items([], TOO_MANY)
    return members.from_pairs(ev, built) if fact.key else built


def _function(ev: Evaluator, fact: facts.Function, code: Code, scope: Scope) -> object:
    closure = Closure(fact, code, scope.for_functions or scope)
    if fact.decorators:
        closure.decorators = [ev.lazy(decorator, scope) for decorator in fact.decorators]
    if scope.heat.touches(code):
        ev.waiting.append((code, closure))
    return closure


def _class(ev: Evaluator, fact: facts.Class, code: Code, scope: Scope) -> object:
    bases = [_base(ev, base, scope) for base in fact.bases]
    inner = scope.inner(code, ev.tick())
    made = Class(fact.name, code, inner, bases, [ev.lazy(decorator, scope) for decorator in fact.decorators])
    inherited = [
        n for base in made.lineage[1:] for n, cell in base.scope.variables.items() if is_hot(cell.value)
    ]
    if inherited:
        inner.heat = inner.heat.spread(tuple(inherited), code)
    if isinstance(body := fact.body.fact(), facts.Block):
        inner.heat = inner.heat.in_block(fact.body, body, members=True)
        inner.for_functions = scope.inner(code, ev.tick())
        inner.for_functions.heat = inner.heat
        run_statements(ev, body, inner)
    return ev.language.completed(ev, made)


def _base(ev: Evaluator, code: Code, scope: Scope) -> object:
    fact = code.fact()
    return ev.value(fact.owner if isinstance(fact, facts.Index) else code, scope)


def _import(ev: Evaluator, fact: facts.Import, code: Code, scope: Scope) -> object:
    module = ev.loader.imported(fact.module, scope, code.start)
    if fact.name is None or (fact.name == "default" and not isinstance(module, Module)):
        return module
    return members.member(ev, module, fact.name, scope, code.start)


def _opaque(ev: Evaluator, fact: facts.Opaque, code: Code, scope: Scope) -> object:
    for part in fact.parts:
        if scope.heat.touches(part) or (scope.whole and not ev.folding):
            ev.value(part, scope)
    return UNKNOWN


def _items(ev: Evaluator, fact: facts.Items, code: Code, scope: Scope) -> object:
    return _listed(ev, fact.items, scope)


def _template_strings(ev: Evaluator, fact: facts.Items, code: Code, scope: Scope) -> object:
    return TemplateStrings([ev.value(part, scope) for part in fact.items])


EXPRESSIONS: dict[type, Callable[[Evaluator, Any, Code, Scope], object]] = {
    facts.Constant: lambda ev, fact, code, scope: fact.value,
    facts.Regex: lambda ev, fact, code, scope: fact,
    facts.Name: lambda ev, fact, code, scope: ev.lookup(fact.name, scope, code.start),
    facts.Spread: lambda ev, fact, code, scope: _opaque(ev, facts.Opaque([fact.value]), code, scope),
    facts.String: _string,
    facts.Member: _member,
    facts.Index: _index,
    facts.Call: _call,
    facts.Items: _items,
    facts.TemplateStrings: _template_strings,
    facts.Entries: _entries,
    facts.Comprehension: _comprehension,
    facts.Operation: operation,
    facts.Choice: choice,
    facts.Function: _function,
    facts.Class: _class,
    facts.Import: _import,
    facts.Assign: inner_assignment,
    facts.Opaque: _opaque,
}
