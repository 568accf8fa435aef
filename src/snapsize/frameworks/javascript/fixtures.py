"""The fixtures that `test.extend` adds."""

from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import (
    UNKNOWN,
    Builtin,
    Closure,
    Entries,
    External,
    Items,
    Unknown,
    heated,
    is_hot,
    one_of,
)

UNSEEN: dict[str, object] = {"*": Items([UNKNOWN])}
"""Stands for fixtures from outside the tree, any of which may assert in any test."""


def extended(call: Invocation) -> dict[str, object]:
    """Only a thorough run needs those that seem to lead to no assertion."""
    given = call.value(0)
    entries = given.entries if isinstance(given, Entries) else {}
    if not call.ev.thorough:
        return {str(name): fixture for name, fixture in entries.items() if is_hot(fixture)}
    unseen = {} if isinstance(given, Entries) and not given.open else UNSEEN
    return {str(name): fixture for name, fixture in entries.items()} | unseen


def is_automatic(call: Invocation, fixture: object) -> bool:
    """Whether it may run for a test that does not ask for it, as one written with options may."""
    return isinstance(call.ev.force(fixture), Items)


def set_up(call: Invocation, fixture: object, context: object) -> object:
    """Run a fixture, and return what it hands to the test."""
    ev = call.ev
    function = ev.force(fixture)
    if isinstance(function, Items) and function.items:
        function = ev.force(function.items[0])
    if isinstance(function, (Unknown, External)):
        return call.passing([]).unfollowed()
    if not isinstance(function, Closure):
        return function
    handed: list[object] = []

    def use(call: Invocation) -> object:
        handed.append(call.value(0))
        return UNKNOWN

    # What it asserts may come before the test or after it, so it has no sure place in the count.
    with ev.uncertain():
        call.back(function, context, heated(Builtin(use)), context)
    return one_of(handed) if handed else UNKNOWN
