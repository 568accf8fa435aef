"""Call things: functions in the tree, classes, and whatever cannot be followed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.resolve import members
from snapsize.resolve.binding import assign, hot_names
from snapsize.resolve.flow import alternatives
from snapsize.resolve.scope import Frame, Scope
from snapsize.resolve.statements import run_statements
from snapsize.resolve.values import (
    SCALARS,
    UNKNOWN,
    Class,
    Closure,
    Entries,
    External,
    Handle,
    Instance,
    Items,
    Lazy,
    OneOf,
    PastLimit,
    Unknown,
    heated,
    is_hot,
    one_of,
    options,
)
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED, Code

if TYPE_CHECKING:
    from snapsize.resolve.evaluator import Evaluator

_TOO_DEEP = PastLimit(f"{limits.WRAPPER_DEPTH} nested calls")
_NO_KEYWORDS: dict[str, object] = {}


class Invocation:
    """A call being made. Arguments may be `Lazy`, and there may be more of them when it is `open`."""

    __slots__ = ("arguments", "at", "code", "ev", "keywords", "open", "scope", "written")

    def __init__(
        self,
        ev: Evaluator,
        scope: Scope,
        code: Code,
        at: int,
        arguments: list[object],
        keywords: dict[str, object] = _NO_KEYWORDS,
        open: Unknown | None = None,
        written: bool = True,
    ) -> None:
        self.ev = ev
        self.scope = scope
        self.code = code
        self.at = at
        """The offset of the callee's last name."""
        self.arguments = arguments
        self.keywords = keywords
        self.open = open
        self.written = written
        """False for a call that a library or a runner makes, which is no step on the way to an assertion."""

    def raw(self, position: int | None, keyword: str = "") -> object:
        if position is not None and position < len(self.arguments):
            return self.arguments[position]
        return self.keywords.get(keyword, self.open or UNDEFINED)

    def value(self, position: int | None, keyword: str = "") -> object:
        return self.ev.force(self.raw(position, keyword))

    def text(self, position: int | None, keyword: str = "") -> object:
        return self.ev.text(self.raw(position, keyword))

    def texts(self) -> list[object]:
        return [*map(self.ev.text, self.arguments), *([self.open] if self.open else [])]

    def get(self, owner: object, *names: str) -> object:
        """An option: `UNDEFINED` when its object is, as with `owner?.a?.b`."""
        owner = self.ev.force(owner)
        for name in names:
            if owner is UNDEFINED or owner is None:
                return UNDEFINED
            owner = self.ev.force(members.item(self.ev, owner, name, self.scope, self.at))
        return owner

    def passing(self, arguments: list[object], open: Unknown | None = None) -> Invocation:
        """The same call with other positional arguments."""
        return Invocation(
            self.ev, self.scope, self.code, self.at, arguments, self.keywords, open, self.written
        )

    def back(self, callee: object, *arguments: object, open: Unknown | None = None) -> object:
        """Call a callback, as the library being called would."""
        call = Invocation(self.ev, self.scope, self.code, self.at, list(arguments), open=open, written=False)
        return self.ev.call(callee, call)

    def unfollowed(self, inert: bool = False) -> object:
        """Give up on the callee. An `inert` one neither asserts nor registers tests by itself."""
        ev = self.ev
        given = [
            ev.force(argument)
            for argument in (*self.arguments, *self.keywords.values())
            if is_hot(argument) or self.scope.whole
        ]

        def run_callbacks() -> None:
            for value in given:
                if isinstance(value, Closure):
                    with ev.uncertain(repeats=True):
                        self.back(value, open=UNKNOWN)

        for value in given:
            if isinstance(value, Handle):
                value.escape(self)
        if given or ev.thorough:
            ev.host.unfollowed(self, inert, run_callbacks)
        return ev.host.unfollowed_result(self)


def apply(callee: object, call: Invocation) -> object:
    """May return a `Lazy`."""
    if isinstance(callee, Handle):
        return callee.call(call)
    if isinstance(callee, Closure):
        return _call_closure(callee, call)
    if isinstance(callee, Class):
        return _construct(callee, call)
    if isinstance(callee, OneOf):
        return _call_any(callee, call)
    if isinstance(callee, External):
        return call.unfollowed(call.ev.language.is_inert(callee.name))
    # A method of an unknown object is as harmless as the call that made the object, which was judged then.
    fact = call.code.fact()
    method = call.written and isinstance(fact, facts.Call) and isinstance(fact.callee.fact(), facts.Member)
    result = call.unfollowed(inert=callee is UNDEFINED or (method and not isinstance(callee, PastLimit)))
    return callee if isinstance(callee, PastLimit) else result


def without_stand_ins(callee: object) -> object:
    """A library's function, if the other options are namesakes for when the library is not installed."""
    named = [option for option in options(callee) if not isinstance(option, SCALARS)]
    library = [option for option in named if isinstance(option, Handle) and hasattr(option, "name")]
    alike = len(library) == 1 and len({getattr(option, "name", None) for option in named}) == 1
    return library[0] if alike else callee


def _call_any(callee: OneOf, call: Invocation) -> object:
    callable_ones = [option for option in callee.options if not isinstance(option, SCALARS)]
    if len(callable_ones) == 1 and call.ev.language.variables_are_public:
        # `try: from x import y` with `y = None` as the fallback.
        return apply(callable_ones[0], call)
    if (library := without_stand_ins(callee)) is not callee:
        return apply(library, call)
    results: list[object] = []
    alternatives(call.ev, [lambda one=one: results.append(call.ev.call(one, call)) for one in callable_ones])
    return one_of(results)


def _construct(of: Class, call: Invocation) -> object:
    ev = call.ev
    instance = Instance(of)
    constructor = members.attribute(ev, instance, ev.language.constructor)
    if isinstance(constructor, Closure):
        ev.call(constructor, call)
        return instance
    if any(map(is_hot, (*call.arguments, *call.keywords.values()))):
        call.unfollowed(inert=True)
    return ev.language.filled(instance, call)


def _call_closure(closure: Closure, call: Invocation) -> object:
    ev = call.ev
    hot = closure.hot or any(map(is_hot, call.arguments)) or any(map(is_hot, call.keywords.values()))
    hot = hot or (type(closure.this) is Instance and _holds_heat(closure.this))
    recursions = _recursions(closure, call)
    if recursions > 1:
        return UNKNOWN
    if len(ev.running) >= limits.WRAPPER_DEPTH:
        if hot:
            ev.host.past_limit(_TOO_DEEP.name, call.scope, call.at)
        call.unfollowed()
        return _TOO_DEEP
    if recursions:
        # One more pass, knowing nothing of the data, stands for every deeper level.
        vague = [argument if is_hot(argument) else UNKNOWN for argument in call.arguments]
        with ev.uncertain(repeats=True):
            if hot or closure.scope.whole:
                _enter(closure, call.passing(vague, UNKNOWN), ev.folding)
        return UNKNOWN
    if closure.hot or (closure.scope.whole and not ev.folding):
        return _enter(closure, call, False)
    # Where no test is running, a hot callback is run later in its own right, and a hot name is of no use.
    optional = not hot or (ev.budget.aimless and not any(map(_is_handle, call.arguments)))
    if optional and call.written and not ev.folding and ev.budget.declines(call):
        return UNKNOWN
    result = ev.budget.within_share(closure, hot, lambda: _enter(closure, call, not hot and not ev.thorough))
    if isinstance(result, PastLimit) and (hot or ev.thorough):
        call.unfollowed()
    return result


def _is_handle(argument: object) -> bool:
    return isinstance(argument, Lazy) and argument.hot and isinstance(argument.value, (Handle, Instance))


def _recursions(closure: Closure, call: Invocation) -> int:
    """A helper that is used again inside its own callback, as nested suites do, is not recursing."""
    ev, function = call.ev, closure.code
    depth = ev.running.count(function)
    if not depth or (call.scope.module is closure.scope.module and function.start <= call.at < function.end):
        return depth
    return list(zip(ev.running, ev.called_from, strict=True)).count((function, call.code))


def _enter(closure: Closure, call: Invocation, folding: bool) -> object:
    ev, fact, outer = call.ev, closure.fact, closure.scope
    ev.spend(5)
    budget = ev.budget
    scope = Scope(outer, outer.module, closure.code, outer.heat, outer.whole or ev.thorough, ev.tick())
    saved = ev.frame, ev.region, ev.folding, budget.shallow
    frame = ev.frame = Frame()
    ev.folding, budget.shallow = folding, False
    ev.entered.add(closure.code)
    ev.running.append(closure.code)
    ev.called_from.append(call.code)
    if call.written:
        ev.calls.append((call.scope.module, call.at, call.code.start, call.code.end))
    try:
        if fact.parameters or closure.this is not None:
            _bind_parameters(closure, call, scope)
        body = fact.body.fact()
        if not isinstance(body, facts.Block):
            return ev.lazy(fact.body, scope) if not folding else ev.value(fact.body, scope)
        scope.heat = scope.heat.in_block(fact.body, body)
        if run_statements(ev, body, scope) not in ("return", "throw"):
            frame.results.append(ev.language.nothing)
        if frame.yields is not None:
            return Items(frame.yields, UNKNOWN, sparse=True)
        data, nothing = outer.module.source.data, ev.language.nothing
        if frame.results == [nothing] and data.find(b"yield", fact.body.start, fact.body.end) >= 0:
            # It may be a generator whose cold `yield` was not run.
            return UNKNOWN
        if folding:
            return one_of(map(ev.force, frame.results))
        return (
            frame.results[0]
            if len(frame.results) == 1
            else ev.later(lambda: one_of(map(ev.force, frame.results)))
        )
    finally:
        ev.frame, ev.region, ev.folding, budget.shallow = saved
        ev.running.pop()
        ev.called_from.pop()
        if call.written:
            ev.calls.pop()


def _bind_parameters(closure: Closure, call: Invocation, scope: Scope) -> None:
    ev, fact = call.ev, closure.fact
    positional, keywords = call.arguments, dict(call.keywords)
    pairs: list[tuple[facts.Target, object]] = []
    if closure.this is not None:
        this = heated(closure.this) if _holds_heat(closure.this) else closure.this
        if fact.binds_this:
            ev.bind(scope, "this", this, constant=True)
            pairs.append(("this", this))
            if closure.owner is not None:
                ev.bind(scope, "super", members.above(ev, closure), constant=True)
        elif not ev.language.keys_are_members:
            positional = [this, *positional]
        scope.method_of = closure
    given: list[tuple[facts.Parameter, object]] = []
    position = 0
    for parameter in fact.parameters:
        value: object
        if parameter.kind == "rest":
            rest, position = positional[position:], len(positional)
            value = Lazy(None, None, hot=any(map(is_hot, rest)), value=Items(rest, call.open))
        elif parameter.kind == "keywords":
            others = Entries({**keywords}, call.open)  # type: ignore[dict-item]
            value = Lazy(None, None, hot=any(map(is_hot, keywords.values())), value=others)
        elif parameter.kind == "plain" and position < len(positional):
            value, position = positional[position], position + 1
        else:
            name = parameter.target if isinstance(parameter.target, str) else ""
            value = keywords.pop(name, call.open or UNDEFINED)
        given.append((parameter, value))
    hot_defaults = [each for each in fact.parameters if each.default and scope.heat.touches(each.default)]
    pairs += [(parameter.target, value) for parameter, value in given]
    names = hot_names([*pairs, *((each.target, heated(None)) for each in hot_defaults)])
    for parameter in fact.parameters:
        if isinstance(parameter.target, facts.Unpack):
            names += tuple(scope.heat.renamed(parameter.target, closure.code.start, fact.body.start))
    if names:
        scope.heat = scope.heat.spread(names, closure.code)
    for parameter, value in given:
        assign(ev, parameter.target, value, scope, "variable", parameter.default)


def _holds_heat(this: object) -> bool:
    if isinstance(this, Instance):
        return any(map(is_hot, this.fields.values()))
    return isinstance(this, Entries) and any(map(is_hot, this.entries.values()))
