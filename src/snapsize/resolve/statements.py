"""Run statements. Hot ones run in full; of the rest, only what they bind and how they exit matters."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from snapsize.resolve import members
from snapsize.resolve.binding import assign
from snapsize.resolve.flow import alternatives, for_each, nothing, take_one
from snapsize.resolve.heat import ON_LOAD
from snapsize.resolve.scope import Region, Scope
from snapsize.resolve.values import UNKNOWN, Items, Lazy, is_hot, same
from snapsize.syntax import facts
from snapsize.syntax.facts import Code, target_names

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator


def run_statements(ev: Evaluator, block: facts.Block, scope: Scope) -> str | None:
    whole, statements = scope.whole and not ev.folding, block.statements
    ev.spend(len(statements))
    for number, (role, code) in enumerate(statements):
        if role == "binds" or whole or scope.heat.touches(code):
            exit_kind = ev.run(code, scope)
        elif role == "effect":
            continue
        elif ev.folding or scope.module.source.may_exit(code) or _is_worth_running(ev, code):
            exit_kind = ev.run(code, scope)
        else:
            _forget_assigned(ev, code, scope)
            continue
        if exit_kind is not None:
            for _, skipped in statements[number + 1 :]:
                passed_over(ev, skipped, scope)
            return exit_kind
    return None


def _is_worth_running(ev: Evaluator, code: Code) -> bool:
    return isinstance(code.fact(), facts.If) and not ev.budget.economises()


def _forget_assigned(ev: Evaluator, code: Code, scope: Scope) -> None:
    for name in scope.heat.assigned_by(code):
        holder = scope if ev.language.variables_are_public else scope.holder(name)
        cell = holder.variables.get(name) if holder else None
        if holder and not (cell and (is_hot(cell.value) or cell.constant)):
            ev.bind(holder, name, UNKNOWN)


def _block(ev: Evaluator, fact: facts.Block, code: Code, scope: Scope) -> str | None:
    if fact.scoped:
        scope = scope.inner(code, ev.tick())
        scope.heat = scope.heat.in_block(code, fact)
    return run_statements(ev, fact, scope)


def _group(ev: Evaluator, fact: facts.Group, code: Code, scope: Scope) -> None:
    for part in fact.parts:
        if not isinstance(bare := part.fact(), facts.Import):
            ev.run(part, scope)
        elif scope.heat.touches(part) or (ev.thorough and scope.whole):
            ev.loader.imported(bare.module, scope, part.start, ev.thorough)


def _load_if_hot(ev: Evaluator, module: str, code: Code, scope: Scope) -> None:
    """Loading a module with wrappers may register tests, so it happens where it is written."""
    if ON_LOAD in scope.heat.hot_imports.get(module, ()):
        ev.loader.imported(module, scope, code.start)


def _bound_value(ev: Evaluator, code: Code, scope: Scope) -> Lazy:
    """Defining a function or importing a name asserts nothing, so it can wait even when it is hot."""
    if scope.whole or scope.heat.touches(code):
        fact = code.fact()
        if isinstance(fact, facts.Import):
            _load_if_hot(ev, fact.module, code, scope)
        if isinstance(fact, facts.Import) or (ev.loader.importing and isinstance(fact, facts.Function)):
            return ev.deferred(code, scope, scope.heat.leads(code))
        return ev.lazy(code, scope)
    return ev.deferred(code, scope, False)


def assignment(ev: Evaluator, fact: facts.Assign, code: Code, scope: Scope) -> Lazy:
    value = _bound_value(ev, fact.value, scope)
    assign(ev, fact.target, value, scope, fact.declares)
    return value


def inner_assignment(ev: Evaluator, fact: facts.Assign, code: Code, scope: Scope) -> Lazy:
    """One inside an expression, where the heat of its block could not see it."""
    value = assignment(ev, fact, code, scope)
    if value.hot:
        scope.heat = scope.heat.spread(tuple(target_names(fact.target)), scope.code)
    return value


def _assign(ev: Evaluator, fact: facts.Assign, code: Code, scope: Scope) -> None:
    assignment(ev, fact, code, scope)


def _export(ev: Evaluator, fact: facts.Export, code: Code, scope: Scope) -> None:
    if isinstance(fact.value.fact(), facts.Name):
        # An exported variable is read when it is imported, which is after the whole module has run.
        scope.module.exports[fact.name] = Lazy(fact.value, scope, 1 << 62, scope.heat.touches(fact.value))
    else:
        scope.module.exports[fact.name] = _bound_value(ev, fact.value, scope)


def _import_all(ev: Evaluator, fact: facts.ImportAll, code: Code, scope: Scope) -> None:
    scope.module.stars.append(fact.module)
    _load_if_hot(ev, fact.module, code, scope)


def passed_over(ev: Evaluator, code: Code | None, scope: Scope) -> None:
    if code is not None and scope.heat.touches(code):
        ev.waiting.append((code, scope))


def _if(ev: Evaluator, fact: facts.If, code: Code, scope: Scope) -> str | None:
    verdict = members.truth(ev, ev.glance(fact.test, scope))
    if verdict is None:
        otherwise = partial(ev.run, fact.otherwise, scope) if fact.otherwise else nothing
        return alternatives(ev, (partial(ev.run, fact.then, scope), otherwise))
    taken, other = (fact.then, fact.otherwise) if verdict else (fact.otherwise, fact.then)
    passed_over(ev, other, scope)
    if taken is None:
        return None
    ev.entered.add(taken)
    return ev.run(taken, scope)


def _loop(ev: Evaluator, fact: facts.Loop, code: Code, scope: Scope) -> str | None:
    hot_source = fact.over is not None and scope.heat.touches(fact.over)
    items = Items([], UNKNOWN)
    if fact.over is not None and (ev.folding or scope.heat.touches(code)):
        items = members.iterate(ev, ev.value(fact.over, scope))
    elif fact.over is not None and scope.whole:
        items = members.iterate(ev, ev.lazy(fact.over, scope))
    if not items.items and not items.open:
        passed_over(ev, fact.body, scope)

    def turn(each: object, position: object) -> str | None:
        inner = scope.inner(code, ev.tick()) if fact.scoped else scope
        if fact.target is not None:
            if hot_source and fact.scoped:
                inner.heat = scope.heat.spread(tuple(target_names(fact.target)), code)
            elif fact.scoped and (
                names := tuple(scope.heat.renamed(fact.target, code.start, fact.body.start))
            ):
                inner.heat = scope.heat.spread(names, code)
            assign(ev, fact.target, each, inner, "variable")
        return ev.run(fact.body, inner)

    return for_each(ev, items, turn, partial(_forget_assigned, ev, code, scope))


def _maybe(ev: Evaluator, fact: facts.Maybe, code: Code, scope: Scope) -> None:
    for part in fact.parts:
        alternatives(ev, (partial(ev.run, part, scope), nothing))


def _switch(ev: Evaluator, fact: facts.Switch, code: Code, scope: Scope) -> str | None:
    value = ev.glance(fact.value, scope)
    verdicts = [test and same(value, ev.glance(test, scope)) for test, _ in fact.cases]
    defaults = [number for number, (test, _) in enumerate(fact.cases) if test is None]
    starts = [n for n, verdict in enumerate(verdicts) if verdict is not False and n not in defaults]
    if True in verdicts:
        starts = [number for number in starts if number <= verdicts.index(True)]
    else:
        starts += defaults or [len(fact.cases)]
    for _, body in fact.cases:
        passed_over(ev, body, scope)

    def run_from(start: int) -> str | None:
        for _, body in fact.cases[start:]:
            ev.entered.add(body)
            if exit_kind := ev.run(body, scope):
                return exit_kind
        return None

    def once(item: object, position: object) -> str | None:
        return take_one(ev, [partial(run_from, start) for start in starts])

    # A loop of one turn gives `break` something to leave. A `continue` in it is meant for an outer loop.
    exit_kind = for_each(ev, Items([None]), once)
    if b"continue" in scope.module.source.data[code.start : code.end]:
        ev.frame.left |= {"continue"}
        ev.region = Region(ev.region)
    return exit_kind


def _with(ev: Evaluator, fact: facts.With, code: Code, scope: Scope) -> str | None:
    for manager in fact.managers:
        if isinstance(manager.fact(), facts.Assign) or scope.whole or scope.heat.touches(manager):
            ev.run(manager, scope)
    outer, left = ev.region, ev.frame.left
    if any(b"raises" in scope.module.source.data[each.start : each.end].lower() for each in fact.managers):
        ev.region = Region(outer)
    exit_kind = ev.run(fact.body, scope)
    ev.region = outer if ev.frame.left == left else Region(outer)
    return exit_kind


def _exit(ev: Evaluator, fact: facts.Exit, code: Code, scope: Scope) -> str | None:
    value = ev.lazy(fact.value, scope) if fact.value else ev.language.nothing
    if fact.kind == "yield":
        ev.frame.yields = [*(ev.frame.yields or ()), value]
        ev.host.yielded(value)
        return None
    if fact.kind == "return":
        ev.frame.results.append(value)
    return fact.kind


STATEMENTS: dict[type, Callable[[Evaluator, Any, Code, Scope], str | None]] = {
    facts.Block: _block,
    facts.Group: _group,
    facts.Assign: _assign,
    facts.Export: _export,
    facts.ImportAll: _import_all,
    facts.If: _if,
    facts.Loop: _loop,
    facts.Maybe: _maybe,
    facts.Switch: _switch,
    facts.With: _with,
    facts.Exit: _exit,
}
