"""Fold operators and conditional expressions."""

from __future__ import annotations

import operator as builtin
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from snapsize import limits
from snapsize.resolve import members, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.flow import alternatives, nothing
from snapsize.resolve.scope import Scope
from snapsize.resolve.statements import passed_over
from snapsize.resolve.values import (
    SCALARS,
    TOO_MANY,
    UNKNOWN,
    Entries,
    External,
    Handle,
    Items,
    Lazy,
    OneOf,
    PastLimit,
    Text,
    Unknown,
    contents,
    is_hot,
    one_of,
    options,
    same,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED, Code

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": builtin.add,
    "-": builtin.sub,
    "*": builtin.mul,
    "negate": builtin.neg,
    "<": builtin.lt,
    "<=": builtin.le,
    ">": builtin.gt,
    ">=": builtin.ge,
}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")
_LARGEST = 2**53


def operation(ev: Evaluator, fact: facts.Operation, code: Code, scope: Scope) -> object:
    operator = fact.operator
    if operator in ("and", "or", "??"):
        return _short_circuit(ev, fact, scope)
    given: list[object] = [ev.lazy(operand, scope) for operand in fact.operands]
    if (
        operator in _COMPARISONS
        and scope.heat.touches(code)
        and (any(map(is_hot, given)) or not ev.budget.shallow)
    ):
        return hot_comparison(Invocation(ev, scope, code, code.start, given), operator)
    operands = [ev.force(operand) for operand in given]
    for side, operand in enumerate(operands):
        if isinstance(operand, Handle) and operator not in ("not", "typeof", "is", "+", "str", "format"):
            return operand.operate(operator, Invocation(ev, scope, code, code.start, given), side)
    return text.across(lambda *each: _fold(ev, operator, list(each)), *operands)


def hot_comparison(call: Invocation, operator: str) -> object:
    """A comparison can be the assertion itself. The cold side is the value under test, and is not folded."""
    ev = call.ev

    def visit(value: object, side: int, written: object) -> None:
        if isinstance(value, OneOf):
            alternatives(ev, [partial(visit, option, side, written) for option in value.options])
        elif isinstance(value, Handle):
            call.at = written.code.start if isinstance(written, Lazy) and written.code else call.code.start
            value.operate(operator, call, side)
        elif isinstance(value, (Items, Entries)):
            ev.spend(1)
            for inner in contents(value):
                if is_hot(inner):
                    visit(ev.force(inner), side, inner)

    for side, operand in enumerate(call.arguments):
        if is_hot(operand):
            visit(value := ev.force(operand), side, operand)
            if isinstance(value, Handle):
                # The left side answers the comparison, so the right one is never asked.
                break
    return UNKNOWN


def _fold(ev: Evaluator, operator: str, operands: list[object]) -> object:
    first, last = operands[0], operands[-1]
    if operator == "not":
        verdict = members.truth(ev, first)
        return UNKNOWN if verdict is None else not verdict
    if operator in ("==", "!=", "is"):
        equal = same(first, last)
        return UNKNOWN if equal is None else equal == (operator != "!=")
    numbers = [each for each in operands if isinstance(each, (int, float)) and abs(each) < _LARGEST]
    # JavaScript has a negative zero, which prints in more than one way.
    if len(numbers) == len(operands) and operator in _ARITHMETIC and (operator, first) != ("negate", 0):
        return _ARITHMETIC[operator](*numbers)
    if operator == "range":
        return counted(operands)
    if operator == "+" and any(isinstance(each, (str, Text)) for each in operands):
        return text.concat(*map(ev.text, operands))
    if (
        operator == "in"
        and isinstance(last, Entries)
        and isinstance(key := members.as_key(ev, first), SCALARS)
    ):
        return key in last.entries or (UNKNOWN if last.open else False)
    return next((each for each in operands if isinstance(each, PastLimit)), None) or ev.language.operate(
        ev, operator, operands
    )


def counted(bounds: list[object]) -> object:
    whole = [bound for bound in bounds if type(bound) is int and abs(bound) < _LARGEST]
    if not 0 < len(whole) == len(bounds) <= 3 or whole[2:] == [0]:
        return UNKNOWN
    numbers = range(*whole)
    return Items(list(numbers)) if len(numbers) <= limits.VALUES_PER_EXPRESSION else Items([], TOO_MANY)


def contains(ev: Evaluator, items: Items, wanted: object) -> object:
    verdicts = {same(ev.force(each), wanted) for each in items.items}
    if True in verdicts and not items.sparse:
        return True
    return False if verdicts <= {False} and not items.open else UNKNOWN


def _short_circuit(ev: Evaluator, fact: facts.Operation, scope: Scope) -> object:
    left, right = fact.operands[0], fact.operands[-1]
    kept: list[object] = []
    goes_on = False
    for option in options(ev.glance(left, scope) if scope.heat.touches(right) else ev.value(left, scope)):
        if fact.operator == "??":
            stops = None if isinstance(option, (Unknown, External)) else option not in (None, UNDEFINED)
        else:
            verdict = members.truth(ev, option)
            stops = None if verdict is None else verdict == (fact.operator == "or")
        goes_on = goes_on or not stops
        if stops is not False:
            kept.append(option)
    if not goes_on:
        passed_over(ev, right, scope)
    elif not kept:
        return ev.value(right, scope)
    else:
        alternatives(ev, (lambda: kept.append(ev.value(right, scope)), nothing))
    return one_of(kept)


def choice(ev: Evaluator, fact: facts.Choice, code: Code, scope: Scope) -> object:
    verdict = members.truth(ev, ev.glance(fact.test, scope))
    if verdict is not None:
        passed_over(ev, fact.otherwise if verdict else fact.then, scope)
        return ev.value(fact.then if verdict else fact.otherwise, scope)
    results: list[object] = []

    def take(branch: Code) -> None:
        results.append(ev.value(branch, scope))

    alternatives(ev, (partial(take, fact.then), partial(take, fact.otherwise)))
    return one_of(results)
