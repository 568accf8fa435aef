"""Spell out how an assertion's address was derived."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from snapsize.frameworks.address import Assertion, Inline, Pooled, Stored
from snapsize.model.recording import Site
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import SCALARS, Lazy, Number, OneOf, Text, Unknown, excerpt
from snapsize.syntax import facts
from snapsize.syntax.facts import Code

if TYPE_CHECKING:
    from snapsize.frameworks.session import Session

Step = tuple[str, str]
_MOST_VARIABLES = 12


def explained(session: Session, assertion: Assertion, call: Invocation) -> Site:
    site = assertion.site
    steps = [("runner", f"{site.runner}: {session.evidence(site.runner)}"), *_steps(session, assertion, call)]
    if assertion.stray:
        steps.append(("note", "no test was seen to reach it"))
    return replace(site, steps=tuple(steps))


def _steps(session: Session, assertion: Assertion, call: Invocation) -> Iterator[Step]:
    address, literal = assertion.address, assertion.literal
    if session.test.titles:
        yield "test", " > ".join(map(text.shown, session.test.titles))
    if isinstance(address, Inline):
        yield "value", f"the literal at {literal.path}:{literal.line}" if literal else "none is written yet"
        return
    if isinstance(address, (Pooled, Stored)) and address.written != "":
        for argument in (*call.arguments, *call.keywords.values()):
            if (
                isinstance(argument, Lazy)
                and argument.code
                and argument.scope
                and argument.value is address.written
            ):
                yield "expression", excerpt(argument.scope.module.source, argument.code)
                yield from _variables(session, argument.code, argument.scope, set())
        yield "folds to", _path(address.written)
    if isinstance(address, Stored):
        yield "path", _path(address.path)
    elif isinstance(address, Pooled):
        yield "pool", _path(address.pool)
        yield "key", text.shown(address.key)
        for hole in text.holes(address.key):
            if isinstance(hole, Number):
                yield "counter", _range(hole)


def _range(counter: Number) -> str:
    span = f"{counter.low} or more" if counter.high == float("inf") else f"{counter.low} to {counter.high}"
    span = str(counter.low) if counter.low == counter.high else span
    return span + (", unless an earlier test has the same name" if counter.loose else "")


def _path(value: object) -> str:
    return text.shown(value).replace(paths.ROOT + "/", "").replace(paths.ROOT, ".")


def _variables(session: Session, code: Code, scope: Scope, seen: set[str]) -> Iterator[Step]:
    """Each variable that the code names and that holds text, then those that it was made from."""
    ev, source, fact = session.ev, scope.module.source, code.fact()
    spans = (
        [part for part in fact.parts if isinstance(part, Code)] if isinstance(fact, facts.String) else [code]
    )
    written = " ".join(source.text(span.start, span.end) for span in spans)
    for name in re.findall(r"""(?<![\w.$'"/])[\w$]+""", written):
        holder = scope.holder(name)
        if holder is None or name in seen or len(seen) >= _MOST_VARIABLES:
            continue
        seen.add(name)
        value = ev.variable(name, holder)
        if not isinstance(value, (*SCALARS, Text, OneOf, Unknown)) and isinstance(ev.text(value), Unknown):
            continue
        meaning = "known only at run time" if isinstance(value, Unknown) else _path(ev.text(value))
        origin = ev.origin(ev.cell(name, holder).value)
        if isinstance(origin, Lazy) and origin.code and origin.scope:
            module = origin.scope.module
            yield name, f"{meaning} ({module.path}:{module.source.place(origin.code.start)[0]})"
            yield from _variables(session, origin.code, origin.scope, seen)
        else:
            yield name, meaning
